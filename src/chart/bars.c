#include "chart/bars.h"

ur_status ur_bar_chart_render(ur_buf *out, const ur_bar_chart *chart, ur_picture_format format,
                              ur_diag *diag) {
  ur_canvas canvas = {.width = 800, .height = 480};
  ur_canvas_text(&canvas, (ur_xy){20, 30}, chart->title, (ur_lettering){.size = 18});
  for (size_t i = 0; i < chart->count; i++) {
    double slot = 760.0 / (double)chart->count, x = 20 + slot * (double)i;
    double width = 0.8 * slot / (double)chart->series_count;
    for (size_t s = 0; s < chart->series_count; s++) {
      double height = 400 * chart->series[s].heights[i];
      ur_canvas_rectangle(&canvas, (ur_box){x + width * (double)s, 450 - height, width, height}, 0);
    }
    ur_canvas_text(&canvas, (ur_xy){x, 470}, chart->labels[i], (ur_lettering){.size = 12});
  }
  ur_status status = ur_picture_render(out, &canvas, format, diag);
  ur_canvas_free(&canvas);
  return status;
}
