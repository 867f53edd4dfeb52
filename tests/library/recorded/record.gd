# Prints the calls of godot.txt, with what Godot 3 gives for them.
extends SceneTree

# Godot prints too few digits of a float, so each is scaled to a whole number first.
const SCALE = 72057594037927936.0

func show(expression, values):
	print(expression, " => ", PoolStringArray(values).join(" "))

func show_floats(expression, values):
	var scaled = []
	for value in values:
		scaled.append(int(value * SCALE))
	show("scaled(%s)" % expression, scaled)

func globals(value):
	seed(value)
	print("seed(%d) => void" % value)
	show("randi()", [randi(), randi(), randi()])
	show_floats("randf()", [randf(), randf(), randf()])
	show_floats("rand_range(-2, 7)", [rand_range(-2, 7), rand_range(-2, 7), rand_range(-2, 7)])

func methods(value):
	var rng = RandomNumberGenerator.new()
	rng.seed = value
	print("seed(%d) => void" % value)
	show_floats("rng_randf()", [rng.randf(), rng.randf(), rng.randf()])
	show_floats("rng_randf_range(-2, 7)", [rng.randf_range(-2, 7), rng.randf_range(-2, 7)])
	for ends in [[1, 100], [5, 5], [9, -3], [0, 1500000000]]:
		var values = []
		for _i in range(6):
			values.append(rng.randi_range(ends[0], ends[1]))
		show("randi_range(%d, %d)" % ends, values)

func _init():
	print("# godot3-server -s record.gd | sed -n '/^#/,$p' > godot.txt")
	print("# Godot ", Engine.get_version_info().string)
	print("declare use godot;")
	print("declare long scaled(double x) { return (long) ldexp(x, 56); }")
	print("set version 3")
	for value in [0, 42, 12345, -7, 1 << 40]:
		globals(value)
		methods(value)
	quit()
