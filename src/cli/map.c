// `unroll map`: the grid or its counts, its kind of pattern, its densest windows, or its variants.
#include "map.h"

#include <inttypes.h>

typedef struct {
  char text[64];
} range_text;

static range_text side(const ur_node *area, const char *start, const char *length) {
  range_text range;
  int64_t first = strtoll(cli_text(area, start), NULL, 10);
  snprintf(range.text, sizeof range.text, "%" PRId64 "..%" PRId64, first,
           first + ((int64_t)cli_number(area, length) - 1));
  return range;
}

static int at_least(int width, const char *text) {
  return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static int column_width(const ur_node *list, const char *key, const char *heading) {
  int width = at_least(0, heading);
  for (size_t i = 0; i < ur_node_count(list); i++)
    width = at_least(width, cli_text(ur_node_at(list, i), key));
  return width;
}

static void print_counts(const ur_node *answer, const ur_node *counts) {
  int values = column_width(counts, "value", "value");
  int squares = column_width(counts, "count", "squares");
  printf("%*s  %*s  %9s\n", values, "value", squares, "squares", "share");
  for (size_t i = 0; i < ur_node_count(counts) && !ferror(stdout); i++) {
    const ur_node *item = ur_node_at(counts, i);
    printf("%*s  %*s  %8.4f%%\n", values, cli_text(item, "value"), squares, cli_text(item, "count"),
           cli_map_percent(answer, ur_node_get(item, "count")));
  }
}

static void print_all_counts(const ur_node *answer) {
  print_counts(answer, ur_node_get(answer, "counts"));
  const ur_node *layers = ur_node_get(answer, "layers");
  for (size_t i = 0; i < ur_node_count(layers); i++) {
    printf("\n%s\n\n", cli_text(ur_node_at(layers, i), "expr"));
    print_counts(answer, ur_node_get(ur_node_at(layers, i), "counts"));
  }
}

static void print_windows(const ur_node *windows) {
  const ur_node *first = ur_node_at(windows, 0);
  if (cli_number(first, "count") == 0) {
    puts("\nNo window holds a square that is not 0.");
    return;
  }
  printf("\nThe densest %sx%s windows, none overlapping one before it:\n", cli_text(first, "width"),
         cli_text(first, "height"));
  int width = column_width(windows, "count", "squares");
  printf("rank  %*s    share  window\n", width, "squares");
  for (size_t i = 0; i < ur_node_count(windows); i++) {
    const ur_node *at = ur_node_at(windows, i);
    printf("%4zu  %*s  %6.2f%%  --x %s --y %s\n", i + 1, width, cli_text(at, "count"),
           100 * cli_number(at, "count") / cli_number(at, "width") / cli_number(at, "height"),
           side(at, "x", "width").text, side(at, "y", "height").text);
  }
}

static const char *kind_of_pattern(const ur_node *pattern) {
  if (cli_holds(pattern, "flat"))
    return "flat";
  if (ur_node_count(ur_node_get(pattern, "repeats")))
    return "repeats";
  return cli_holds(ur_node_get(pattern, "stripes"), "found") ? "stripes" : "irregular";
}

static void print_variants(const ur_node *variants, const ur_node *ranking) {
  printf("Ranked by %s, %s first: %s\n\n", cli_text(ranking, "measure"),
         cli_holds(ranking, "higher_is_better") ? "highest" : "lowest",
         cli_text(ranking, "meaning"));
  int width = column_width(variants, "score", cli_text(ranking, "measure"));
  printf("rank  %*s   marked  %-9s  flags\n", width, cli_text(ranking, "measure"), "kind");
  for (size_t i = 0; i < ur_node_count(variants); i++) {
    const ur_node *variant = ur_node_at(variants, i), *pattern = ur_node_get(variant, "pattern");
    const char *score = cli_text(variant, "score");
    printf("%4s  %*s  %6.2f%%  %-9s  %s\n", cli_text(variant, "rank"), width, *score ? score : "-",
           100 * cli_number(pattern, "density"), kind_of_pattern(pattern),
           cli_text(variant, "flags"));
  }
  if (ur_node_count(variants) == 1 && cli_number(ranking, "count") > 1)
    printf("\nThis is the first of %s variants; --limit lists more.\n", cli_text(ranking, "count"));
  else if ((double)ur_node_count(variants) < cli_number(ranking, "count"))
    printf("\nThese are the first %zu of %s variants; --limit lists more.\n",
           ur_node_count(variants), cli_text(ranking, "count"));
  if (cli_number(ranking, "tied_first") > (double)ur_node_count(variants))
    printf("%s tie for first place; another --rank may tell them apart.\n",
           cli_text(ranking, "tied_first"));
}

static void print_answer(const ur_node *answer) {
  const ur_node *area = ur_node_get(answer, "area");
  if (!area || ur_node_get(answer, "error"))
    return;
  printf("%s over x %s, y %s\n\n", cli_text(answer, "expr"), side(area, "x", "width").text,
         side(area, "y", "height").text);
  if (ur_node_get(answer, "variants")) {
    print_variants(ur_node_get(answer, "variants"), ur_node_get(answer, "ranking"));
  } else if (ur_node_get(answer, "drawing")) {
    cli_print_map(answer);
    printf("\n%s", cli_text(ur_node_get(answer, "pattern"), "description"));
  } else {
    print_all_counts(answer);
  }
  if (ur_node_get(answer, "densest"))
    print_windows(ur_node_get(answer, "densest"));
  if (ur_node_get(answer, "written"))
    printf("\nwrote %s\n", cli_text(answer, "written"));
}

const cli_view cli_map = {"map", NULL, print_answer};
