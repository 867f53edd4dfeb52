# Writes OUTPUT, a C file that defines src/serve/assets.h from the folder PAGE and the file CARDS.
# The assembler reads the bytes, which is far quicker than compiling an array.

set(code "#include \"assets.h\"\n")

# Appends to `code`, and sets `asset` to the initialiser. The digest is for compiler caches.
function(embed path)
  get_filename_component(name "${path}" NAME)
  file(SHA256 "${path}" digest)
  string(MD5 symbol "${path}")
  set(start "serve_start_${symbol}")
  set(end "serve_end_${symbol}")
  string(APPEND code "\n// ${digest}\n"
    "__asm__(\".pushsection .rodata\\n${start}: .incbin \\\"${path}\\\"\\n${end}: .popsection\");\n"
    "__attribute__((visibility(\"hidden\"))) extern const char ${start}[], ${end}[];\n")
  set(code "${code}" PARENT_SCOPE)
  set(asset "{\"${name}\", ${start}, ${end}}" PARENT_SCOPE)
endfunction()

file(GLOB files LIST_DIRECTORIES false "${PAGE}/*")
set(rows "")
foreach(path IN LISTS files)
  embed("${path}")
  string(APPEND rows "  ${asset},\n")
endforeach()
embed("${CARDS}")

file(WRITE "${OUTPUT}" "${code}\nconst serve_asset serve_page_assets[] = {\n${rows}  {0},\n};\n"
                       "const serve_asset serve_sample_cards = ${asset};\n")
