// The files that are built into the binary. cmake/embed_workbench.cmake defines them.
#ifndef UR_SERVE_ASSETS_H
#define UR_SERVE_ASSETS_H

typedef struct {
  const char *name;
  const char *start, *end;
} serve_asset;

extern const serve_asset serve_page_assets[]; // Ends at one with no name.
extern const serve_asset serve_sample_cards;

#endif
