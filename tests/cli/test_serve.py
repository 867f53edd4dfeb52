"""The workbench's server, over real connections on loopback."""

import base64
import http.client
import json
import os
import re
import shlex
import signal
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

from harness import ROOT, TIMEOUT, CliTest, java_bits

MOST_BODY = 8 << 20
MOST_JOBS = 8
MOST_CONNECTIONS = 64

SPIN = "int spin() { unsigned n = 1; while (n) n |= 2; return 0; }\n"
SECRET = "31337"


def question(command, *operands, files=None, extra=None, **options):
    pairs = [[None, operand] for operand in operands] + [list(pair) for pair in options.items()]
    return {"command": command, "options": pairs, "files": files or {}, **(extra or {})}


QUICK = question("run", "java", "next(31)", seed="42", n="3")
ENDLESS = question("run", "m.roll", "spin()", files={"m.roll": SPIN}, budget="1e18")
COMPILES = question(
    "find", "java", "nextInt(999) * nextInt(999) * nextInt(999) == 1", seeds="0..2^33"
)


def status_of(pid):
    """The fields of /proc/PID/stat from the state on; None once the process is dead."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return fields if fields and fields[0] != "Z" else None


def has_become_a_job(pid):
    """Stopping a child before its exec would stop the server's thread that spawns it too."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes().startswith(b"unroll\0")
    except OSError:
        return False


def children_of(parent):
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [pid for pid in pids if (status_of(pid) or [0, 0])[1] == str(parent)]


class ServeTest(CliTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.set_environment(TMPDIR=str(self.temporary))

    def serve(self, *words):
        self.launch("serve", "--port", 0, "--no-open", *words)

    def launch(self, *words):
        self.server = self.start(*words)
        self.addCleanup(self.stop, self.server)
        line = self.server.stdout.readline().decode()
        self.url = json.loads(line)["url"] if "--json" in words else line.rstrip("\n")
        self.assertRegex(self.url, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        self.port, self.home = urlsplit(self.url).port, urlsplit(self.url).path

    def stop(self, server):
        """A sanitizer's report, from the server or a job, would be on stderr."""
        if server.returncode is None:
            server.terminate()
            self.assertEqual(server.communicate(timeout=TIMEOUT), (b"", b""))
            self.assertEqual(server.returncode, 0)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not (value := condition()):
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.01)
        return value

    def connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)
        self.addCleanup(connection.close)
        connection.connect()
        return connection

    def fetch(self, method, path, body=None, **headers):
        connection = self.connect()
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        reply.body = reply.read()
        connection.close()
        return reply

    def post(self, body, **headers):
        body = json.dumps(body) if isinstance(body, dict) else body
        return self.fetch("POST", self.home + "api/ask", body, **headers)

    def begin(self, request):
        connection = self.connect()
        connection.request("POST", self.home + "api/ask", json.dumps(request))
        return connection

    def lines_of(self, reply):
        self.assertEqual(reply.status, 200)
        self.assertEqual(reply.headers["Content-Type"], "application/x-ndjson")
        lines = [json.loads(line) for line in reply.read().splitlines()]
        self.assertEqual([line for line in lines if "answer" in line], lines[-1:])
        self.assertEqual("error" in lines[-1]["answer"], "diagnostic" in lines[-1])
        return lines

    def lines(self, request):
        return self.lines_of(self.begin(request).getresponse())

    def ask(self, request):
        return self.lines(request)[-1]["answer"]

    def jobs(self, count):
        """Waits until there are just so many, and each has started."""

        def all_there():
            pids = children_of(self.server.pid)
            return len(pids) == count and all(map(has_become_a_job, pids)) and [pids]

        return self.until(all_there)[0]

    def assert_refusal(self, reply, status, kind, saying):
        self.assertEqual(reply.status, status)
        error = json.loads(reply.body)["error"]
        self.assertEqual(error["kind"], kind)
        self.assertIn(saying, error["message"])

    def assert_answers(self):
        self.assertEqual(self.ask(QUICK)["values"], java_bits(42, 31, 3))

    def assert_no_litter(self):
        self.until(lambda: not list(self.temporary.glob("*/job-*")))

    def script(self, name, text):
        path = self.folder / self.write(name, "#!/bin/sh\n" + text)
        path.chmod(0o755)
        return path


class Starting(ServeTest):
    def test_the_examples_run_and_open_the_browser_unless_told_not_to(self):
        opened = self.folder / "opened"
        self.script("xdg-open", f'echo "$@" >>{opened}\n')
        self.set_environment(PATH=f"{self.folder}:{os.environ['PATH']}")
        expected = ""
        for example in self.answer("help", "serve")["commands"][0]["examples"]:
            self.launch(*shlex.split(example))
            self.assert_answers()
            expected += "" if "--no-open" in example else self.url + "\n"
            self.until(lambda: opened.exists() and opened.read_text() == expected)

    def test_a_missing_browser_is_a_warning(self):
        self.set_environment(PATH=str(self.folder))
        self.launch("serve", "--port", 0)
        self.assertIn(b"could not open a browser", self.server.stderr.readline())
        self.assertIn(b"open the address yourself", self.server.stderr.readline())
        self.assert_answers()

    def test_only_the_default_port_gives_way(self):
        self.launch("serve", "--no-open", "--json")
        port, home = self.port, self.home
        self.refused("serve", "--no-open", "--port", port, saying=f"cannot listen on port {port}")
        self.launch("serve", "--no-open")
        self.assertNotEqual(self.port, port)
        self.assertNotEqual(self.home, home)
        self.assertEqual(len(list(self.temporary.iterdir())), 2)

    def test_bad_options(self):
        self.refused("serve", "--port", 65536, saying="must lie in 0..65535")
        self.refused("serve", "--timeout", 0, saying="must be above 0")
        self.refused("serve", "--cards", "none.json", saying="cannot read none.json")
        self.set_environment(TMPDIR=str(self.folder / 'no "such" folder'))
        self.refused("serve", "--port", 0, saying="cannot make a temporary folder")

    def test_it_listens_on_loopback_alone(self):
        self.serve()
        rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
        heard = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{self.port:04X}")]
        self.assertEqual(heard, [f"{socket.htonl(0x7F000001):08X}:{self.port:04X}"])

    def test_a_signal_ends_the_jobs_and_removes_the_folder(self):
        for number, code in (signal.SIGINT, 130), (signal.SIGTERM, 0):
            self.serve()
            self.begin(ENDLESS)
            self.connect()
            (job,) = self.jobs(1)
            self.server.send_signal(number)
            self.assertEqual(self.server.wait(TIMEOUT), code)
            self.assertIsNone(status_of(job))
            self.assertEqual(list(self.temporary.iterdir()), [])

    def test_jobs_die_with_a_killed_server(self):
        self.serve()
        self.begin(ENDLESS)
        (job,) = self.jobs(1)
        self.server.kill()
        self.server.wait()
        self.until(lambda: not status_of(job))


class Guards(ServeTest):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_the_page_and_its_files(self):
        types = {"": "text/html", "app.js": "text/javascript", "app.css": "text/css"}
        for name, kind in {**types, "icon.svg": "image/svg", "licences.txt": "text/plain"}.items():
            reply = self.fetch("GET", self.home + name)
            self.assertEqual(reply.status, 200)
            self.assertIn(kind, reply.headers["Content-Type"])
            self.assertTrue(reply.body)
        self.assertIn(b"app.js", self.fetch("GET", self.home).body)
        self.assertEqual(self.fetch("GET", self.home[:-1]).headers["Location"], self.home)
        for name in "nothing", "../app.js", "%2e%2e/app.js", "invented_cards.jsonl":
            self.assert_refusal(self.fetch("GET", self.home + name), 404, "input", "no such page")
        self.assert_refusal(self.fetch("GET", self.home + "api/ask"), 405, "input", "takes POST")
        self.assert_refusal(self.fetch("PUT", self.home, "x"), 405, "input", "takes GET")

    def test_every_reply_has_the_policy(self):
        paths = self.home, self.home[:-1], self.home + "nothing", "/", "/locked.js"
        for reply in self.post(QUICK), *(self.fetch("GET", path) for path in paths):
            policy = reply.headers["Content-Security-Policy"].split("; ")
            for rule in "default-src 'none'", "script-src 'self'", "frame-ancestors 'none'":
                self.assertIn(rule, policy)
            self.assertEqual(reply.headers["X-Content-Type-Options"], "nosniff")
            self.assertEqual(reply.headers["Referrer-Policy"], "no-referrer")
            self.assertIsNone(reply.headers["Access-Control-Allow-Origin"])

    def test_the_token(self):
        token = self.home.strip("/")
        wrong = [token[:i] + "x" + token[i + 1 :] for i in range(len(token))]
        locked = self.fetch("GET", self.home + "locked.html").body
        for home in "/", *(f"/{word}/" for word in [*wrong, token[:-1], token + "0"]):
            reply = self.fetch("GET", home)
            self.assertEqual((reply.status, reply.body), (403, locked))
            self.assertEqual(self.fetch("GET", home + "app.js").status, 403)
            reply = self.fetch("POST", home + "api/ask", json.dumps(QUICK))
            self.assert_refusal(reply, 403, "forbidden", "token")
        script = self.fetch("GET", "/locked.js")
        self.assertEqual(script.status, 200)
        self.assertNotIn(token.encode(), script.body + locked)

    def test_host_and_origin(self):
        for host in f"127.0.0.1:{self.port}", f"localhost:{self.port}":
            self.assertEqual(self.post(QUICK, Host=host, Origin="http://" + host).status, 200)
        others = f"game.test:{self.port}", f"localhost:{self.port}.game.test", "127.0.0.1:1"
        for host in *others, "localhost", "":
            self.assert_refusal(self.post(QUICK, Host=host), 403, "forbidden", "Host")
            self.assert_refusal(self.fetch("GET", "/", Host=host), 403, "forbidden", "Host")
            reply = self.post(QUICK, Origin="http://" + host)
            self.assert_refusal(reply, 403, "forbidden", "Origin")
        for origin in "null", f"https://localhost:{self.port}":
            self.assert_refusal(self.post(QUICK, Origin=origin), 403, "forbidden", "Origin")
        connection = self.connect()
        connection.putrequest("GET", self.home, skip_host=True)
        connection.endheaders()
        self.assertIn(connection.getresponse().status, (400, 403))

    def test_requests_of_the_wrong_shape(self):
        for body, saying in [
            (b"", "not JSON"),
            (b'{"command":"\xff"}', "not JSON"),
            (b"[" * 100000, "not JSON"),
            (b'{"command":"list","command":"patch"}', "duplicate"),
            (b"[]", "wrong shape"),
            ({}, "command"),
            ({"command": 1}, "must be a string"),
            ({"command": "list\0"}, "no NUL"),
            ({"command": "list", "colour": 1}, "colour"),
            ({"command": "list", "é" * 300: 1}, "wrong shape"),
            ({"command": "list", "stream": 1}, "wrong shape"),
            ({"command": "list", "options": {}}, "must be a list"),
            ({"command": "list", "options": [["json", None]] * 4097}, "at most 4096"),
            ({"command": "list", "options": [["n"]]}, "[NAME, VALUE]"),
            ({"command": "list", "options": [["n", 1]]}, "[NAME, VALUE]"),
            ({"command": "list", "options": [["o\0", "/x"]]}, "no NUL"),
            ({"command": "list", "files": []}, "must be an object"),
            ({"command": "list", "files": {str(i): "" for i in range(257)}}, "at most 256"),
            ({"command": "list", "files": {"a": 1}}, "a file must be"),
            *(
                ({"command": "list", "files": {"a": {"base64": text}}}, "valid base64")
                for text in ("A", "A===", "AA=A", "AA\0A", "A A=")
            ),
            ({"command": "list", "lines": [1]}, "list of strings"),
            ({"command": "patch"}, "only from the command line"),
            ({"command": "serve"}, "only from the command line"),
            ({"command": "devices"}, "only from the command line"),
            ({"command": "find", "options": [["device", "gpu"]]}, "only from the command line"),
        ]:
            with self.subTest(str(body)[:80]):
                self.assert_refusal(self.post(body), 400, "input", saying)
        self.assertIn("no command", self.ask({"command": "--serve-job"})["error"]["message"])

    def test_the_size_of_a_body(self):
        full = json.dumps(QUICK).encode().ljust(MOST_BODY)
        self.assertEqual(self.post(full).status, 200)
        self.assert_refusal(self.post(full + b" "), 413, "limit", "8 MB")
        self.assert_refusal(self.post(iter([full, b" "])), 413, "limit", "8 MB")  # In chunks.
        self.assert_refusal(
            self.post(b"", **{"Content-Length": str(2**40)}), 413, "limit", "8 MB"
        )

    def test_the_number_of_connections(self):
        held = [self.connect() for _ in range(MOST_CONNECTIONS)]
        with self.assertRaises(ConnectionError):
            self.fetch("GET", self.home)
        for connection in held:
            connection.close()
        self.until(lambda: len(os.listdir(f"/proc/{self.server.pid}/task")) < MOST_CONNECTIONS / 2)
        self.assert_answers()

    def test_real_files_are_out_of_reach(self):
        """Each question works from the command line, and the page's copy is refused."""
        files = {
            "real.roll": f"int secret() {{ return {SECRET}; }}\n",
            "seen.txt": "nextInt(6) == 3\n",
            "state.json": f'{{"seed": "{SECRET}"}}',
            "table.csv": f"{SECRET}\n2\n",
            "game.bin": "1",
            "deck.txt": "40 Island\n",
            "board.txt": (ROOT / "examples" / "board.txt").read_text(),
            "cards.jsonl": (ROOT / "examples" / "invented_cards.jsonl").read_text(),
        }
        real = {name: str(self.folder / self.write(name, text)) for name, text in files.items()}
        sent = {
            "use.roll": f'use "{real["real.roll"]}";\n',
            "m.roll": "param u8 x = 1 at 0;\nparam int t[2] = {1, 2};\n",
        }
        for name, text in sent.items():
            self.write(name, text)
        journal, recorded = self.folder / "journal", str(self.folder / "recorded")
        self.unroll("find", "java", "true", "--seeds", "0..9", "--journal", recorded)
        for command, operands, options in [
            ("run", [real["real.roll"], "secret()"], {}),
            ("show", [real["real.roll"]], {}),
            ("check", [real["real.roll"]], {}),
            ("run", ["use.roll", "secret()"], {}),
            ("run", ["m.roll", "t[0]"], {"set": "t=@" + real["table.csv"]}),
            ("run", ["m.roll", "x"], {"read": real["game.bin"]}),
            ("run", ["java", "next(8)"], {"state": "@" + real["state.json"]}),
            ("jump", ["java"], {"seed": "1", "to": "@" + real["state.json"]}),
            ("run", ["java"], {"seed": "1", "against": real["seen.txt"]}),
            ("crack", ["java", real["seen.txt"]], {"seeds": "0..9"}),
            ("find", ["java", "true"], {"seeds": "0..9", "journal": str(journal)}),
            ("odds", ["java", "true"], {"seeds": "0..9", "journal": str(journal)}),
            ("merge", [recorded], {}),
            ("cards", ["t:creature"], {"cards": real["cards.jsonl"]}),
            ("deck", [real["deck.txt"]], {}),
            ("combat", [real["board.txt"]], {}),
        ]:
            with self.subTest(command=command, operands=operands, options=options):
                lines = self.lines(question(command, *operands, files=sent, **options))
                self.assertIn("is not allowed here", lines[-1]["diagnostic"]["message"])
                self.assertNotIn(f'"{SECRET}"', json.dumps(lines))
                self.assertFalse(journal.exists())
                flags = [f"--{name}={value}" for name, value in options.items()]
                self.assertIn(self.start(command, *operands, *flags).wait(TIMEOUT), (0, 1))
                journal.unlink(missing_ok=True)

    def test_an_output_is_a_plain_name(self):
        for name in str(self.folder / "a.csv"), "../a.csv", "a/b.csv", "..", "", "a" * 200 + ".csv":
            reply = self.post(question("odds", "dice", "d(6)", o=name))
            self.assert_refusal(reply, 400, "input", "plain name")
        self.write("real.roll", "int f() { return 1; }\n")
        answer = self.ask(question("odds", "real.roll", "f()", o="real.roll"))
        self.assertEqual(answer["error"]["kind"], "input")


class Answers(ServeTest):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_one_connection_takes_many_questions(self):
        connection = self.connect()
        for _ in range(3 * MOST_JOBS):
            connection.request("POST", self.home + "api/ask", json.dumps(QUICK))
            answer = self.lines_of(connection.getresponse())[-1]["answer"]
            self.assertEqual(answer["values"], java_bits(42, 31, 3))
        self.jobs(0)
        self.assert_no_litter()

    def test_a_long_answer_whole_and_streamed(self):
        request = question("run", "java", "next(31)", seed="7", n="30000")
        state, expected = (7 ^ 0x5DEECE66D), []
        for _ in range(30000):
            state = (state * 0x5DEECE66D + 11) % 2**48
            expected.append(state >> 17)
        self.assertEqual(self.ask(request)["values"], expected)
        lines = self.lines({**request, "stream": True})
        self.assertEqual([line["result"] for line in lines if "result" in line], expected)
        self.assertEqual(lines[-1]["answer"]["values"], [])

    def test_a_result_and_progress_come_while_the_job_runs(self):
        model = SPIN + "int calls;\nint f() { return calls++ ? spin() : 5; }\n"
        request = question("run", "m.roll", "f()", files={"m.roll": model}, budget="1e18", n="2")
        reply = self.begin({**request, "stream": True}).getresponse()
        seen = {}
        while len(seen) < 2:
            seen.update(json.loads(reply.readline()))
        self.assertEqual(seen["result"], 5)
        self.assertEqual(set(seen["progress"]), {"task", "done", "total", "found"})

    def test_warnings_and_errors_have_their_place(self):
        model = "int f() { return 017; }\n"
        first = self.lines(question("run", "m.roll", "f()", files={"m.roll": model}))[0]
        place = {"file": "m.roll", "line": 1, "column": 18, "caret": 17, "width": 3}
        self.assertEqual(first["warning"], {**first["warning"], **place, "excerpt": model[:-1]})
        model = model.replace("017", "été")
        last = self.lines(question("run", "m.roll", "f()", files={"m.roll": model}))[-1]
        self.assertEqual(last["diagnostic"]["excerpt"], model[:-1])
        self.assertEqual(last["diagnostic"]["caret"], 17)
        self.assertEqual(last["diagnostic"]["message"], last["answer"]["error"]["message"])

    def test_files_in_base64(self):
        for content in b"\x00\xfb\xff", b"\xff\xfe\x00\x3e", b"\x01\x02\x03\x04\xfc":
            files = {
                "m.roll": f"param u8 t[{len(content)}] = {{0}} at 0;\nint i;\n",
                "g.bin": {"base64": base64.b64encode(content).decode()},
            }
            request = question(
                "run", "m.roll", "t[i++]", files=files, read="g.bin", n=str(len(content))
            )
            self.assertEqual(self.ask(request)["values"], list(content))

    def test_an_export_is_the_command_lines_file(self):
        exports = [("a.png", "d(6)"), ("é b.svg", "d(6)")]
        exports += [("a.csv", f"d(2) == 1 ? 1 : {10**digits}") for digits in (1, 2, 3)]
        for name, expression in exports:
            self.unroll("odds", "dice", expression, "-o", name)
            coded = base64.b64encode((self.folder / name).read_bytes()).decode()
            lines = self.lines(question("odds", "dice", expression, o=name))
            self.assertEqual(lines[-2], {"file": {"name": name, "base64": coded}})
        lines = self.lines(question("odds", "dice", "nothing()", o="a.csv"))
        self.assertFalse(any("file" in line for line in lines))
        self.assert_no_litter()

    def test_a_live_crack(self):
        typed = [str(value) for value in java_bits(42, 31, 3)]
        request = question("crack", "java", live=None, of="next(31)", seeds="0..99")
        lines = self.lines({**request, "lines": typed})
        records = [line["record"] for line in lines if "record" in line]
        self.assertEqual([record["entries"] for record in records][-3:], [1, 2, 3])
        self.assertEqual([int(s["seed"]) for s in lines[-1]["answer"]["solutions"]], [42])

    def test_the_sample_cards_leave_the_remembered_ones_alone(self):
        search, sample = question("cards", "t:creature"), {"sample_cards": True}
        self.assertIn("needs card data", self.ask(search)["error"]["message"])
        text = (ROOT / "examples" / "invented_cards.jsonl").read_text()
        cards = [json.loads(line) for line in text.splitlines()]
        creatures = sorted(card["name"] for card in cards if "Creature" in card["type_line"])
        own = {**next(card for card in cards if card["name"] in creatures), "name": "My Own"}
        self.serve("--cards", self.write("own.jsonl", json.dumps(own)))
        for request, names in ({**search, **sample}, creatures), (search, ["My Own"]):
            self.assertEqual([card["name"] for card in self.ask(request)["cards"]], names)
        self.assertEqual(self.answer("cards", "t:creature")["cards"][0]["name"], "My Own")
        self.assertNotIn("error", self.ask({**QUICK, **sample}))


class Jobs(ServeTest):
    def start_compiler(self):
        """Gives the connection, the job, and a process started by a compiler that hangs."""
        note = self.folder / "compiler"
        self.set_environment(CC=str(self.script("cc", f"sleep 300 &\necho $! >{note}\nwait\n")))
        self.serve()
        connection = self.begin(COMPILES)
        compiler = int(self.until(lambda: note.exists() and note.read_text()))
        return connection, self.jobs(1)[0], compiler

    def test_closing_the_connection_cancels(self):
        self.serve()
        connection = self.begin(ENDLESS)
        self.jobs(1)
        self.assert_answers()
        connection.close()
        self.jobs(0)
        self.assert_no_litter()

    def test_a_job_that_heeds_nothing_is_cancelled_too(self):
        self.serve()
        connection = self.begin(ENDLESS)
        reply = connection.getresponse()
        reply.readline()
        os.kill(self.jobs(1)[0], signal.SIGSTOP)
        reply.close()
        connection.close()
        self.jobs(0)

    def test_cancelling_stops_the_compiler(self):
        connection, _, compiler = self.start_compiler()
        connection.close()
        self.until(lambda: not status_of(compiler))
        self.jobs(0)
        self.assertEqual(list((self.folder / "cache" / "unroll").iterdir()), [])

    def test_a_killed_job_still_ends_with_an_answer(self):
        connection, job, compiler = self.start_compiler()
        os.kill(job, signal.SIGKILL)
        error = self.lines_of(connection.getresponse())[-1]["answer"]["error"]
        self.assertEqual(error["kind"], "system")
        self.assertIn("signal 9", error["message"])
        self.until(lambda: not status_of(compiler))
        self.assert_answers()

    def test_a_job_killed_within_a_line_leaves_only_whole_ones(self):
        self.serve()
        request = question("run", "java", "next(31)", seed="1", n="1e9", extra={"stream": True})
        reply = self.begin(request).getresponse()
        reply.readline()
        os.kill(self.jobs(1)[0], signal.SIGKILL)
        self.assertEqual(self.lines_of(reply)[-1]["answer"]["error"]["kind"], "system")

    def test_the_time_limit(self):
        self.serve("--timeout", 0.3)
        error = self.ask(ENDLESS)["error"]
        self.assertEqual(error["kind"], "limit")
        self.assertIn("0.3 s", error["message"])
        self.jobs(0)

    def test_the_memory_limit(self):
        self.serve()
        reply = self.begin(ENDLESS).getresponse()
        reply.readline()
        job = Path(f"/proc/{self.jobs(1)[0]}")
        if "libasan" in (job / "maps").read_text():
            self.skipTest("a sanitized job has no limit")
        limit = re.search(r"Max data size +(\d+)", (job / "limits").read_text())
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
        self.assertLessEqual(int(limit[1]), memory // 2)

    def test_the_number_of_jobs(self):
        self.serve()
        held = [self.begin(ENDLESS) for _ in range(MOST_JOBS)]
        for job in self.jobs(MOST_JOBS):
            os.kill(job, signal.SIGSTOP)  # They need only hold their slots.
        self.assert_refusal(self.post(QUICK), 429, "limit", "8 jobs")
        self.assertEqual(self.fetch("GET", self.home).status, 200)
        newcomer = self.begin(QUICK)
        held[0].close()
        self.assertNotIn("error", self.lines_of(newcomer.getresponse())[-1]["answer"])

    def test_idle_connections_close_but_a_silent_job_is_awaited(self):
        self.serve()
        reply = self.begin(ENDLESS).getresponse()
        reply.readline()
        (job,) = self.jobs(1)
        os.kill(job, signal.SIGSTOP)
        time.sleep(0.5)
        self.assertEqual(self.connect().sock.recv(1), b"")
        os.kill(job, signal.SIGKILL)
        self.assertIn("signal 9", self.lines_of(reply)[-1]["answer"]["error"]["message"])
