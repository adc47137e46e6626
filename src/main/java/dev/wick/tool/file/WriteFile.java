package dev.wick.tool.file;

import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.List;

/** Creates a file or replaces its content, in the encoding and line ends that it already has. */
public record WriteFile(Workspace workspace) implements Tool {
    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("path", "string", "")
                .required("content", "string", "")
                .describing(
                        "write_file",
                        "Create a file, with its folders, or replace all of one that you have read. To change part of a file, use edit_file.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path"));
        String content = arguments.text("content");
        return FileChange.prepare(target, arguments.caller(), (file, firstUnseenLine) -> {
            String text = file.text().contains("\n") ? content.replace("\r\n", "\n") : content;
            if (firstUnseenLine.isPresent() && !text.equals(file.text())) {
                throw unseen(target, firstUnseenLine.getAsLong());
            }
            return List.of(new TextFile.Change(0, file.text().length(), text));
        });
    }

    private static ToolException unseen(Target target, long line) {
        if (line > 1) {
            return new ToolException("You have read only a part of " + target.name()
                    + ", so it was not replaced. Read the rest with read_file from offset " + line
                    + ", or use edit_file.");
        }
        return new ToolException(
                target.name()
                        + " exists, and you have not read what it holds now, so it was not replaced. The user may have changed it. Read it with read_file, and keep what should stay.");
    }
}
