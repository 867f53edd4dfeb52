// The labels under a row of slots, which never overlap.
#ifndef UR_CHART_SLOT_LABELS_H
#define UR_CHART_SLOT_LABELS_H

#include "chart/slots.h"

// Labels the slots that fill the width of `plot`, and gives the y below the labels. They stay
// within the canvas's width.
double ur_slot_labels_draw(ur_canvas *canvas, const ur_slots *slots, ur_box plot);

#endif
