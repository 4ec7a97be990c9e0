// Time Recast on a grid: recast_build WIDTH HEIGHT TOLERANCE LONGEST_EDGE < one byte a cell
// Prints the seconds, triangles, area and name of its fastest way to build; nothing if all fail.
//
// Cells go in as spans, so nothing is rasterised. Only regions, contours and the polygon mesh are
// timed: not the heightfields, and there is no erosion, detail mesh or joining of tiles.
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

enum Partition { MONOTONE, LAYERS, WATERSHED };
const char* const NAMES[] = {"monotone", "layers", "watershed"};

struct Job {
    int width, height;
    float tolerance;
    int longestEdge;
    std::vector<unsigned char> cells;
};

struct Result {
    double seconds = 0, area = 0;
    long triangles = 0;
};

// Recast reports some failures, such as a part left out of the mesh, only in its log.
struct Context : rcContext {
    bool failed = false;
    void doLog(const rcLogCategory category, const char*, const int) override {
        failed |= category == RC_LOG_ERROR;
    }
};

double now() { return double(std::clock()) / CLOCKS_PER_SEC; }

void load(Context& context, const Job& job, int left, int top, int width, int height,
          rcCompactHeightfield& compact) {
    const float low[] = {0, 0, 0}, high[] = {float(width), 4, float(height)};
    rcHeightfield field;
    rcCreateHeightfield(&context, field, width, height, low, high, 1, 1);
    for (int y = std::max(top, 0); y < std::min(top + height, job.height); y++)
        for (int x = std::max(left, 0); x < std::min(left + width, job.width); x++)
            if (job.cells[y * job.width + x])
                rcAddSpan(&context, field, x - left, y - top, 0, 1, RC_WALKABLE_AREA, 1);
    rcBuildCompactHeightfield(&context, 2, 1, field, compact);
}

bool buildRegions(Context& context, rcCompactHeightfield& field, Partition partition, int border) {
    const int smallest = 0, mergeBelow = 400;  // keep every area; merge as Recast's demo does
    if (partition == MONOTONE)
        return rcBuildRegionsMonotone(&context, field, border, smallest, mergeBelow);
    if (partition == LAYERS) return rcBuildLayerRegions(&context, field, border, smallest);
    return rcBuildDistanceField(&context, field) &&
           rcBuildRegions(&context, field, border, smallest, mergeBelow);
}

double area(const rcPolyMesh& mesh) {
    double sum = 0;
    for (int i = 0; i < mesh.npolys; i++) {
        const unsigned short* corners = mesh.polys + 6 * i;
        const unsigned short *a = mesh.verts + 3 * corners[0], *b = mesh.verts + 3 * corners[1],
                             *c = mesh.verts + 3 * corners[2];
        sum += std::abs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2.0;
    }
    return sum;
}

// False if the build fails, or takes longer than `limit` seconds.
bool build(const Job& job, Partition partition, int tile, double limit, Result& result) {
    Context context;
    const int border = tile < std::max(job.width, job.height) ? 1 : 0;
    for (int top = 0; top < job.height; top += tile)
        for (int left = 0; left < job.width; left += tile) {
            rcCompactHeightfield field;
            load(context, job, left - border, top - border,
                 std::min(tile, job.width - left) + 2 * border,
                 std::min(tile, job.height - top) + 2 * border, field);
            if (!field.spanCount) continue;
            rcContourSet contours;
            rcPolyMesh mesh;
            const double start = now();
            const bool built =
                buildRegions(context, field, partition, border) &&
                rcBuildContours(&context, field, job.tolerance, job.longestEdge, contours) &&
                rcBuildPolyMesh(&context, contours, 3, mesh);
            result.seconds += now() - start;
            if (!built || context.failed || result.seconds > limit) return false;
            result.triangles += mesh.npolys;
            result.area += area(mesh);
        }
    return true;
}

int main(int count, char** words) {
    if (count != 5) return 2;
    Job job{atoi(words[1]), atoi(words[2]), float(atof(words[3])), atoi(words[4]), {}};
    job.cells.resize(job.width * job.height);
    if (fread(job.cells.data(), 1, job.cells.size(), stdin) != job.cells.size()) return 2;

    Result best;
    best.seconds = INFINITY;
    Partition bestPartition = MONOTONE;
    int bestTile = 0;
    const int side = std::max(job.width, job.height), repeats = side <= 512 ? 3 : 1;
    // Some of Recast's steps are quadratic, so large maps are built in tiles.
    for (int tile : {32, 128, 512})
        for (Partition partition : {MONOTONE, LAYERS, WATERSHED})
            for (int repeat = 0; repeat < repeats; repeat++) {
                Result result;
                if (build(job, partition, tile, best.seconds, result))
                    best = result, bestPartition = partition, bestTile = tile;
                else if (result.seconds > 1.5 * best.seconds)
                    break;
            }
    if (bestTile)
        printf("%.9f %ld %.1f %s/%d\n", best.seconds, best.triangles, best.area,
               NAMES[bestPartition], bestTile);
}
