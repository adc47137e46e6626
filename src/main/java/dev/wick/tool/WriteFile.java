package dev.wick.tool;

import dev.wick.os.TextFile;
import dev.wick.os.Workspace;
import dev.wick.protocol.ToolSpec;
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
                        "Create a file, with its folders, or replace all of its content. To change part of a file, use edit_file.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path"));
        String content = arguments.text("content");
        return FileChange.prepare(
                target,
                (file, exists) -> List.of(new TextFile.Change(
                        0,
                        file.text().length(),
                        file.text().contains("\n") ? content.replace("\r\n", "\n") : content)));
    }
}
