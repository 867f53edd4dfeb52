# Writes OUTPUT, a C file that holds every model in the folder LIBRARY as `ur_library`, and
# the lines of its help_examples.txt as `ur_library_examples`.
file(GLOB models "${LIBRARY}/*.roll")
list(SORT models)
set(texts "")
set(rows "")
list(LENGTH models count)
foreach(model IN LISTS models)
  get_filename_component(name "${model}" NAME_WE)
  file(READ "${model}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND texts "static const unsigned char text_${name}[] = {${bytes}0};\n")
  string(APPEND rows "  {\"${name}\", (const char *)text_${name}, sizeof text_${name} - 1, 0},\n")
endforeach()
file(READ "${LIBRARY}/help_examples.txt" examples)
string(REGEX REPLACE "([\"\\?])" "\\\\\\1" examples "${examples}")
string(REGEX REPLACE "([^\r\n]+)" "  \"\\1\"," examples "${examples}")
file(WRITE "${OUTPUT}" "#include \"lang/library.h\"\n${texts}"
  "const ur_source ur_library[] = {\n${rows}  {0}};\n"
  "const size_t ur_library_count = ${count};\n"
  "const char *const ur_library_examples[] = {\n${examples}  0};\n")
