// Shapes lines of text and draws their glyphs: a large C++ program of templates, iterators and callbacks.
#include "workload.h"
#include "hb.h"

static const unsigned char font_file[] = {
#embed "Ubuntu-Light.ttf"
};

static void add_point(hb_draw_funcs_t *, void *sum, hb_draw_state_t *, float x, float y, void *) {
  *static_cast<uint32_t *>(sum) += static_cast<int>(x) * 31 + static_cast<int>(y);
}

int main() {
  hb_blob_t *blob = hb_blob_create(reinterpret_cast<const char *>(font_file), sizeof font_file,
                                   HB_MEMORY_MODE_READONLY, nullptr, nullptr);
  hb_font_t *font = hb_font_create(hb_face_create(blob, 0));
  hb_feature_t capitals;
  REQUIRE(hb_feature_from_string("smcp", -1, &capitals));

  const size_t size = 2 << 20;
  const char *text = reinterpret_cast<char *>(make_text(size));
  hb_buffer_t *buffer = hb_buffer_create();
  uint32_t glyphs = 0, hash = 0;
  for (size_t at = 0, line = 0; at < size; line++) {
    const char *end = static_cast<const char *>(memchr(text + at, '\n', size - at));
    size_t length = end ? end - text - at : size - at;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_utf8(buffer, text + at, length, 0, -1);
    hb_buffer_guess_segment_properties(buffer);
    hb_shape(font, buffer, &capitals, line % 4 == 0);
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, nullptr);
    for (unsigned i = 0; i < count; i++) hash = (hash * 31 + infos[i].codepoint) * 31 + positions[i].x_advance;
    glyphs += count;
    at += length + 1;
  }
  printf("%u glyphs, %08x\n", glyphs, hash);

  hb_draw_funcs_t *pen = hb_draw_funcs_create();
  hb_draw_funcs_set_move_to_func(pen, add_point, nullptr, nullptr);
  hb_draw_funcs_set_line_to_func(pen, add_point, nullptr, nullptr);
  uint32_t sum = 0, glyph_count = hb_face_get_glyph_count(hb_font_get_face(font));
  for (uint32_t i = 0; i < 40 * glyph_count; i++) hb_font_draw_glyph(font, i % glyph_count, pen, &sum);
  printf("outlines %08x\n", sum);
}
