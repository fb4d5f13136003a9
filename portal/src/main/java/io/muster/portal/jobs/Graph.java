package io.muster.portal.jobs;

import static java.util.Objects.requireNonNull;

import io.muster.core.catalog.JobCatalog;
import io.muster.core.catalog.JobCatalog.Link;
import io.muster.core.job.JobId;
import io.muster.core.job.JobRef;
import io.muster.core.job.Status;
import io.muster.portal.web.Backend;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * The jobs that one waits for and those that wait for it, laid out from left to right. Lengths are in pixels.
 *
 * @param partial there are more than are drawn
 */
public record Graph(List<Box> boxes, List<Arrow> arrows, int width, int height, boolean partial) {
    public static final int BOX_WIDTH = 136;
    public static final int BOX_HEIGHT = 48;
    private static final int COLUMN = BOX_WIDTH + 66;
    private static final int ROW = BOX_HEIGHT + 14;
    private static final int MOST = 24;
    private static final int LONGEST_NAME = 16;

    public record Box(JobId job, String name, Status status, int x, int y) {
        public String shortName() {
            return name.codePoints().count() > LONGEST_NAME
                    ? name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME - 1)) + "…"
                    : name;
        }
    }

    public record Arrow(Box from, Box to, String kind) {
        /** As SVG has it. */
        public String curve() {
            int start = from.x + BOX_WIDTH;
            int middle = (start + to.x) / 2;
            int left = from.y + BOX_HEIGHT / 2;
            int right = to.y + BOX_HEIGHT / 2;
            return "M" + start + " " + left + "C" + middle + " " + left + " " + middle + " " + right + " " + to.x + " "
                    + right + "m-6 -4l6 4l-6 4";
        }
    }

    public List<String> kindsInto(Box box) {
        return arrows.stream()
                .filter(arrow -> arrow.to().equals(box))
                .map(Arrow::kind)
                .distinct()
                .toList();
    }

    /** It has no arrows if the job stands alone. */
    static Graph around(JobId centre, Backend backend, Function<Subject, Status> statusOf) {
        var links = new LinkedHashSet<Link>();
        var jobs = new TreeSet<>(Set.of(centre));
        walk(centre, backend.catalog(), Link::child, Link::parent, jobs, links);
        walk(centre, backend.catalog(), Link::parent, Link::child, jobs, links);
        if (links.isEmpty()) {
            return new Graph(List.of(), List.of(), 0, 0, false);
        }
        boolean partial = links.removeIf(link -> !jobs.contains(link.parent()) || !jobs.contains(link.child()));
        Map<JobId, Integer> columns = columns(links);
        var heights = new HashMap<Integer, Integer>();
        var boxes = new LinkedHashMap<JobId, Box>();
        for (JobId job : jobs) {
            int column = columns.getOrDefault(job, 0);
            Subject.find(backend, JobRef.of(job))
                    .ifPresent(found -> boxes.put(
                            job,
                            new Box(
                                    job,
                                    found.job().spec().name(),
                                    statusOf.apply(found),
                                    column * COLUMN,
                                    (heights.merge(column, 1, Integer::sum) - 1) * ROW)));
        }
        return new Graph(
                List.copyOf(boxes.values()),
                links.stream()
                        .filter(link -> boxes.containsKey(link.parent()) && boxes.containsKey(link.child()))
                        .map(link -> new Arrow(
                                requireNonNull(boxes.get(link.parent())),
                                requireNonNull(boxes.get(link.child())),
                                link.kind().name().toLowerCase(Locale.ROOT)))
                        .toList(),
                Collections.max(heights.keySet()) * COLUMN + BOX_WIDTH,
                (Collections.max(heights.values()) - 1) * ROW + BOX_HEIGHT,
                partial);
    }

    /** Follows links one way, the nearest first, for half of the room. */
    private static void walk(
            JobId centre,
            JobCatalog catalog,
            Function<Link, JobId> near,
            Function<Link, JobId> far,
            Set<JobId> jobs,
            Set<Link> links) {
        int room = jobs.size() + MOST / 2;
        var next = new ArrayDeque<>(List.of(centre));
        while (!next.isEmpty()) {
            JobId job = next.remove();
            for (Link link : catalog.links(job, MOST)) {
                if (near.apply(link).equals(job)
                        && links.add(link)
                        && jobs.size() < room
                        && jobs.add(far.apply(link))) {
                    next.add(far.apply(link));
                }
            }
        }
    }

    /** Each job goes right of all its parents. The rounds are counted, since changed dependencies can leave a circle. */
    private static Map<JobId, Integer> columns(Set<Link> links) {
        var columns = new HashMap<JobId, Integer>();
        for (int round = 0; round < MOST; round++) {
            links.forEach(link ->
                    columns.merge(link.child(), Math.min(MOST, columns.getOrDefault(link.parent(), 0) + 1), Math::max));
        }
        return columns;
    }
}
