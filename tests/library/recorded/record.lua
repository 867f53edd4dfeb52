-- Prints the calls of lua54.txt or luajit.txt, with what the running Lua gives for them.

local unpack = table.unpack or unpack

local function spell(number)
  local is_integer = math.type and math.type(number) == "integer"
  return string.format(is_integer and "%d" or "%.17g", number)
end

local function call(name, arguments)
  local spelt = {}
  for i, argument in ipairs(arguments) do
    spelt[i] = argument == math.mininteger and "LLONG_MIN" or spell(argument)
  end
  return name .. "(" .. table.concat(spelt, ", ") .. ") =>"
end

local function show(arguments)
  local line = call("random", arguments)
  for _ = 1, 5 do line = line .. " " .. spell(math.random(unpack(arguments))) end
  print(line)
end

local seeds = {{0}, {1}, {-1}, {20240229}, {4294967296}}
local ranges = {{}, {1}, {6}, {0, 1}, {-8, 7}, {0, 64}, {1, 100}, {-5, 1099511627770}}
local function add(list, ...)
  for _, item in ipairs({...}) do list[#list + 1] = item end
end

local model = jit and "luajit" or "lua54"
if jit then
  -- The last seed makes the first word 0.
  add(seeds, {0.25}, {1e300}, {-math.exp(1) / math.pi})
  print("# luajit record.lua > luajit.txt\n# " .. jit.version .. ", " .. jit.arch)
else
  add(seeds, {math.maxinteger}, {math.mininteger}, {7, -9})
  add(ranges, {0}, {-1, math.maxinteger}, {math.mininteger, math.maxinteger})
  print("# lua5.4 record.lua > lua54.txt\n# " .. io.popen("lua5.4 -v"):read("l"):match("Lua %S+"))
end
print("declare use " .. model .. ";")
print("declare void discard(int count) { while (count-- > 0) step(); }")
if jit then
  print("# Not yet seeded.\nseed(0) => void")
  show({})
end
for _, seed in ipairs(seeds) do
  math.randomseed(unpack(seed))
  print(call("randomseed", seed) .. " void")
  for _, range in ipairs(ranges) do show(range) end
  for _ = 1, 1000 do math.random() end
  print("discard(1000) => void")
  show({})
end
