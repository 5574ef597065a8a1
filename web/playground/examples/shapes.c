// Structs passed by value go through memory, until the optimizer takes them apart.
typedef struct { float x, y; } Point;

static Point add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
static Point scale(Point p, float by) { return (Point){p.x * by, p.y * by}; }
static float dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

float midpoint_norm(float x0, float y0, float x1, float y1) {
  Point middle = scale(add((Point){x0, y0}, (Point){x1, y1}), 0.5f);
  return dot(middle, middle);
}
