package io.muster.portal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** A table sent as a download, row by row. Text stays text in a spreadsheet. */
public final class Csv {
    private static final Pattern FORMULA = Pattern.compile("^(?:[\\t\\r\\n]|\\s*[=+@-])");

    private final CSVPrinter printer;

    /** The file's name is the portal's own, never a user's. */
    public Csv(Visit visit, String file, List<String> headings) throws IOException {
        visit.rest();
        visit.http()
                .contentType("text/csv; charset=utf-8")
                .header("Content-Disposition", "attachment; filename=\"" + file + "\"");
        var out = new BufferedWriter(new OutputStreamWriter(visit.http().outputStream(), UTF_8));
        // Without the mark, Excel takes the file for the system's own encoding.
        out.write('\uFEFF');
        printer = new CSVPrinter(out, CSVFormat.RFC4180);
        printer.printRecord(headings);
    }

    public void row(List<?> cells) throws IOException {
        printer.printRecord(cells.stream()
                .map(cell ->
                        cell instanceof String text && FORMULA.matcher(text).find() ? "'" + text : cell));
    }

    public void finish() throws IOException {
        printer.flush();
    }
}
