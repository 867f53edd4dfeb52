"""Arrays from CSV files: `table("FILE")` in a model, and `--set NAME=@FILE`."""

from harness import CliTest

AXES = "y\\x,-1,0,1\n5,1,0,3\n6,-4,5,6\n"
VALUES = [[1, 0, 3], [-4, 5, 6]]


class TableTest(CliTest):
    def value(self, model, expr, *words):
        return self.answer("run", model, expr, *words)["values"][0]

    def model(self, text, declaration="const int t[][]"):
        (self.folder / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.write("m.roll", f'enum E {{ A, B }};\n{declaration} = table("t.csv");\n')

    def load(self, text, declaration="const int t[][]"):
        return self.value(self.model(text, declaration), "t")


class InAModel(TableTest):
    def test_as_spreadsheets_save_it(self):
        for text in [
            AXES,
            AXES.rstrip(),
            AXES.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
            AXES.replace(",", "\t").encode("utf-16"),
            AXES.replace(",", " "),
            AXES.replace("\n", ",,\n") + ",,,,,\n",
            "My map; 2, 3\n\n" + AXES.replace("\n", "\n\n"),
            ",,,,\n,y\\x,-1,0,1\n,5,1,0,3\n,6,-4,5,6\n",
            '"Y\\X","-1","0","1"\n"5","1","0","3"\n6, \u22124, 5.0, 6\n',
            "1,0,3\n-4,5,6\n",
            "sep=;\n1;0;3\n-4;5;6\n;;\n",
        ]:
            with self.subTest(text):
                self.assertEqual(self.load(text), VALUES)

    def test_every_kind_of_element(self):
        self.assertEqual(self.load("TRUE,false,1\n", "bool t[][]"), [[True, False, True]])
        self.assertEqual(self.load("b,A\n", "const enum E t[1][2]"), [["B", "A"]])
        self.assertEqual(self.load("0,5;-1,25\n", "double t[][2]"), [[0.5, -1.25]])
        self.assertEqual(self.load("0,0\n", "param u8 t[][]"), [[0, 0]])
        self.assertEqual(self.load("7\n8\n", "int t[]"), [7, 8])
        self.assertEqual(self.load("7,8\n", "int t[2]"), [7, 8])

    def test_the_origin_and_a_path_from_the_model(self):
        (self.folder / "in").mkdir()
        self.write("in/t.csv", AXES)
        model = self.write(
            "in/m.roll",
            'dialect java; final int[][] t = table("t.csv"); final int left = table_x("t.csv");'
            'int at(int x, int y) { return t[y - table_y("t.csv")][x - left]; }',
        )
        self.assertEqual(self.value(model, "at(-1, 6) * 10 + at(1, 5)"), -37)

    def test_what_map_wrote(self):
        self.write("kinds.roll", "enum E { A, B };")
        for element, expr, formula in [
            ("i64", "x * 1000000007L + y", lambda x, y: str(x * 1000000007 + y)),
            ("bool", "x < y", lambda x, y: x < y),
            ("double", "x + y / 8.0", lambda x, y: x + y / 8),
            ("enum E", "(enum E)(x & 1)", lambda x, y: "AB"[x & 1]),
        ]:
            self.unroll("map", "kinds.roll", expr, "--x=-2..3", "--y=1..4", "-o", "t.csv")
            loaded = self.load((self.folder / "t.csv").read_bytes(), f"const {element} t[][]")
            self.assertEqual(loaded, [[formula(x, y) for x in range(-2, 4)] for y in range(1, 5)])

    def test_a_fault_names_its_line_and_column(self):
        for text, place, saying in [
            ("1,2,3\n4,,6\n", (2, 3), "column 2 is empty"),
            ("1,2,3\n4,5\n", (2, 4), "ends in column 2"),
            ("1,2\n4,5,6\n", (2, 5), "ends in column 3"),
            ("1,2\n,\n3,4\n", (2, 1), "row is empty"),
            (",0,1\n0,5,6\n", (1, 1), "write y\\x here"),
            ("y\\x,0,2\n0,5,6\n", (1, 7), "x = 2 does not follow x = 0"),
            ("y\\x,0\n1,5\n0,6\n", (3, 1), "y = 0 does not follow y = 1"),
            ("y\\x,0\n1,5\nTotal,5\n", (3, 1), "whole number for y"),
            (",y\\x,0\n7,1,5\n", (2, 1), "left of the table"),
            ("1,300\n", (1, 3), "300"),
            ("1;1.000\n", (1, 3), "grouped thousands"),
            ('1,"1,000"\n', (1, 4), "grouped thousands"),
            ("1,1.2E+02\n", (1, 3), "rounded"),
            ("y\\x,0\n", (1, 1), "no values"),
            ("", (1, 1), "no values"),
        ]:
            with self.subTest(text):
                error = self.answer("run", self.model(text, "u8 t[][]"), "t", code=2)["error"]
                self.assertIn(saying, f"{error['message']} {error.get('hint')}")
                self.assertEqual((error["file"], error["line"], error["column"]), ("t.csv", *place))

    def test_the_declaration_must_suit(self):
        for declaration, saying in [
            ("int t[3][2]", "2 high and 3 wide"),
            ("int t[][2]", "2 high and 3 wide"),
            ("int t[]", "2 high and 3 wide"),
            ("int t[][][]", "one or two dimensions"),
            ("int t", "initial value of an array"),
        ]:
            self.refused("run", self.model(AXES, declaration), "t", saying=saying)
        self.write("m.roll", 'int t[][] = table("none.csv");')
        self.refused("run", "m.roll", "t", saying="none.csv")

    def test_a_journal_notices_an_edited_table(self):
        self.write("m.roll", 'state u8 s; void step() { s++; } const int t[] = table("t.csv");')
        search = ("find", "m.roll", "s == t[0]", "--all-states", "--journal", "j")
        self.write("t.csv", "7\n")
        self.unroll(*search)
        self.unroll(*search)
        self.write("t.csv", "8\n")
        self.assertIn("journal", self.unroll(*search, code=2).stderr)


class InAParam(TableTest):
    def setUp(self):
        super().setUp()
        self.write("m.roll", "param int t[2][3] = {9, 9, 9, 9, 9, 9} in -4..9; param int n;")

    def words(self, text, setting="t=@t.csv"):
        self.write("t.csv", text)
        return "m.roll", "t", "--set", setting

    def test_a_plain_matrix_fills_it(self):
        self.assertEqual(self.value(*self.words("1,0,3\n-4,5,6\n")), VALUES)
        self.assertEqual(self.value(*self.words("1,0,3\n", "t[0]=@t.csv")), [[1, 0, 3], [9] * 3])

    def test_axes_say_where_the_values_go(self):
        self.assertEqual(self.value(*self.words("y\\x,1,2\n1,5,6\n")), [[9] * 3, [9, 5, 6]])

    def test_faults(self):
        self.refused("run", *self.words(AXES), saying="x in -1..1 and y in 5..6")
        self.refused("run", *self.words("y\\x,2,3\n0,1,1\n"), saying="x in 2..3")
        self.refused("run", *self.words("1,2,3\n"), saying="1 high and 3 wide")
        self.refused("run", *self.words("1,2,3\n4,5,10\n"), saying="10 is outside -4..9")
        self.refused("run", *self.words("1\n", "n=@t.csv"), saying="fills an array")
