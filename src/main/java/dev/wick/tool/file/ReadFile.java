package dev.wick.tool.file;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Hashes;
import dev.wick.base.Json;
import dev.wick.os.file.Encoding;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.os.process.Shell;
import dev.wick.protocol.Event;
import dev.wick.protocol.FileSeen;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Shows the model a range of a text file's lines, or a picture. */
public record ReadFile(Workspace workspace) implements Tool {
    private static final int DEFAULT_LINES = 2000;
    private static final int MAX_LINE_CHARS = 2000;
    private static final int FOOTER_BYTES = 100;

    /** {@code encodingName} is "" unless the call itself names the encoding. */
    private record Request(boolean isRange, long offset, long limit, String encodingName, Encoding encoding) {}

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("path", "string", "")
                .optional("offset", "integer", "First line, from 1")
                .optional("limit", "integer", "Number of lines, 2000 by default")
                .optional("encoding", "string", "Such as GBK, if it is not UTF-8")
                .describing(
                        "read_file",
                        "Read a text file, or look at a PNG, JPEG, GIF or WebP image. Each line comes after its number and a tab, which are not part of the file.");
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Target.correctLookAlike("read_file", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path"));
        List<Json> range = arguments.all().get("view_range").items();
        if (arguments.has("view_range") && (range.size() != 2 || !range.stream().allMatch(Json::isNumber))) {
            throw arguments.wrong("view_range", "the first and the last line");
        }
        long offset = Math.max(
                1, arguments.count("offset", range.isEmpty() ? 1 : range.get(0).asLong(1)));
        long last = (range.isEmpty() ? arguments.all().get("end_line") : range.get(1)).asLong(-1);
        if (last > 0 && last < offset) {
            throw new ToolException("The last line, " + last + ", is before the first, " + offset + ".");
        }
        long limit = arguments.count("limit", last > 0 ? last - offset + 1 : 0);
        String name = arguments.text("encoding", "").strip();
        Encoding encoding = name.isEmpty()
                ? arguments.caller().encodingOf(target.path(), workspace)
                : Encoding.called(name, true)
                        .orElseThrow(() -> arguments.wrong(
                                "encoding", "the name of one, such as GBK, Big5, Shift_JIS or windows-1252"));
        Request request = new Request(limit > 0, offset, limit == 0 ? DEFAULT_LINES : limit, name, encoding);
        return new Prepared(target.name(), target.reading(), Preview.text(target.name()), context -> {
            synchronized (TextFile.lockFor(target.path())) {
                return read(target, request, context);
            }
        });
    }

    private static Output read(Target target, Request request, Prepared.Context context)
            throws ToolException, IOException {
        target.requireUnmoved();
        target.requireExists(context.hidden());
        if (Files.isDirectory(target.path())) {
            throw new ToolException(target.name() + " is a folder. Use list_dir.");
        }
        byte[] bytes = TextFile.readBytes(target.path());
        Optional<Picture> picture = Picture.of(bytes);
        if (picture.isPresent()) {
            Picture sent = picture.get().fitted();
            return new Output(
                    Event.ToolFinished.Status.DONE,
                    target.name() + ": " + picture.get().describeAs(sent),
                    List.of(sent.toImage()),
                    picture.get().describe());
        }
        if (new String(bytes, 0, Math.min(bytes.length, 5), UTF_8).equals("%PDF-")) {
            throw new ToolException(target.name() + " is a PDF. Get its text with bash: pdftotext -layout "
                    + Shell.quote(target.name()) + " -");
        }
        TextFile file = TextFile.of(bytes, request.encoding())
                .orElseThrow(() -> new ToolException(target.name() + " is a binary file of " + bytes.length
                        + " bytes. Examine it with a command such as file or od. For UTF-16 text, pass encoding."));
        FileSeen whole =
                new FileSeen(target.path().toString(), Hashes.sha256(bytes), 1, FileSeen.END, request.encodingName());
        if (file.text().isEmpty()) {
            return Output.done("(empty file)", phrase("empty")).showing(whole);
        }
        String note = noteOnEncoding(target, file, request);
        String text =
                target.name().endsWith(".ipynb") && !request.isRange() ? Notebook.shortened(file.text()) : file.text();
        if (!text.equals(file.text())) {
            note += "[Pictures and long outputs are left out. To see such lines, pass offset and limit.]\n";
        }
        Output lines = numbered(context.secrets().maskResult(text), whole, request, context.maxBytes() - note.length());
        // What was left out has not been seen, so the notebook cannot be overwritten as a whole.
        return text.equals(file.text())
                ? lines.withText(note + lines.text())
                : lines.withText(note + lines.text()).showing(List.of());
    }

    private static String noteOnEncoding(Target target, TextFile file, Request request) throws ToolException {
        boolean isNamed = !request.encodingName().isEmpty();
        if (file.isEscaped() && isNamed) {
            throw new ToolException(
                    target.name() + " is not valid " + request.encodingName() + ". Name another encoding, or none.");
        }
        if (file.isEscaped()) {
            return "[This file is not UTF-8, so some bytes are shown as \\xNN. To read or change those, pass its encoding, or UTF-8 if it is only damaged. The user can set \"encoding\" in wick's config.json.]\n";
        }
        boolean isOverruled = isNamed && !request.encoding().named().equals(Optional.of(file.charset()));
        return isOverruled ? "[This file is " + file.charset() + ", and is read and written as that.]\n" : "";
    }

    /** A line that is cut does not count as seen. Asked for alone, it may take all the room. */
    private static Output numbered(String text, FileSeen file, Request request, int maxBytes) throws ToolException {
        long offset = request.offset();
        int maxChars = request.limit() == 1 ? Math.max(MAX_LINE_CHARS, maxBytes - 2 * FOOTER_BYTES) : MAX_LINE_CHARS;
        StringBuilder shown = new StringBuilder();
        List<FileSeen> seen = new ArrayList<>();
        long wholeFrom = offset;
        long lines = 0;
        long leftOut = 0;
        long last = offset - 1;
        long bytes = FOOTER_BYTES;
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start) < 0 ? text.length() : text.indexOf('\n', start);
            if (++lines >= offset && text.charAt(start) == Notebook.LEFT_OUT && last == lines - 1) {

                last = lines;
                leftOut++;
            } else if (lines >= offset && lines - offset - leftOut < request.limit() && bytes <= maxBytes) {
                String line = lines + "\t" + shortened(text.substring(start, end), maxChars) + "\n";
                bytes += line.getBytes(UTF_8).length;
                if (bytes <= maxBytes || lines == offset) {
                    shown.append(line);
                    last = lines;
                }
                if (last == lines && end - start > maxChars) {
                    seen.add(file.lines(wholeFrom, lines - 1));
                    wholeFrom = lines + 1;
                }
            }
            start = end + 1;
        }
        if (offset > lines) {
            throw new ToolException("The file has only " + Output.count(lines, "line") + ". Use a smaller offset.");
        }
        if (last < lines) {
            shown.append(
                    "[Lines " + offset + "-" + last + " of " + lines + ". Continue with offset " + (last + 1) + ".]");
        }
        seen.add(file.lines(wholeFrom, last < lines ? last : FileSeen.END));
        return Output.done(shown.toString(), Output.lines(last - offset + 1)).showing(seen);
    }

    private static String shortened(String line, int maxChars) {
        if (line.length() <= maxChars) {
            return line;
        }
        int end = Character.isLowSurrogate(line.charAt(maxChars)) ? maxChars - 1 : maxChars;
        String remedy = maxChars == MAX_LINE_CHARS ? "read this line with limit 1" : "see them with bash";
        return line.substring(0, end) + "[... " + (line.length() - end) + " more characters; " + remedy + " ...]";
    }
}
