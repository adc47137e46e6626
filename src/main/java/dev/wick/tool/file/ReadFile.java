package dev.wick.tool.file;

import static dev.wick.base.Phrase.phrase;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Hashes;
import dev.wick.base.Json;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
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
import java.util.List;
import java.util.Optional;

/** Shows the model a range of a text file's lines, or a picture. */
public record ReadFile(Workspace workspace) implements Tool {
    private static final int DEFAULT_LINES = 2000;
    private static final int MAX_LINE_CHARS = 2000;
    private static final int FOOTER_BYTES = 100;

    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("path", "string", "")
                .optional("offset", "integer", "First line, from 1")
                .optional("limit", "integer", "Number of lines, 2000 by default")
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
        return new Prepared(target.name(), target.reading(), Preview.text(target.name()), context -> {
            synchronized (TextFile.lockFor(target.path())) {
                return read(target, offset, limit == 0 ? DEFAULT_LINES : limit, context);
            }
        });
    }

    private static Output read(Target target, long offset, long limit, Prepared.Context context)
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
        String text = TextFile.of(bytes)
                .orElseThrow(() -> new ToolException(target.name() + " is a binary file of " + bytes.length
                        + " bytes. Examine it with a command such as file or od."))
                .text();
        if (text.isEmpty()) {
            return Output.done("(empty file)", phrase("empty"));
        }
        FileSeen whole = FileSeen.whole(target.path().toString(), Hashes.sha256(bytes));
        return numbered(context.secrets().mask(text), whole, offset, limit, context.maxBytes());
    }

    private static Output numbered(String text, FileSeen file, long offset, long limit, int maxBytes)
            throws ToolException {
        StringBuilder shown = new StringBuilder();
        long lines = 0;
        long last = offset - 1;
        long bytes = FOOTER_BYTES;
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start) < 0 ? text.length() : text.indexOf('\n', start);
            if (++lines >= offset && lines - offset < limit && bytes <= maxBytes) {
                String line = lines + "\t" + shortened(text.substring(start, end)) + "\n";
                bytes += line.getBytes(UTF_8).length;
                if (bytes <= maxBytes || lines == offset) {
                    shown.append(line);
                    last = lines;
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
        return Output.done(shown.toString(), Output.lines(last - offset + 1))
                .showing(new FileSeen(file.path(), file.hash(), offset, last < lines ? last : FileSeen.END));
    }

    private static String shortened(String line) {
        if (line.length() <= MAX_LINE_CHARS) {
            return line;
        }
        int end = Character.isLowSurrogate(line.charAt(MAX_LINE_CHARS)) ? MAX_LINE_CHARS - 1 : MAX_LINE_CHARS;
        return line.substring(0, end) + "[... " + (line.length() - end) + " more characters; see them with bash ...]";
    }
}
