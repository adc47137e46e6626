package dev.wick.tool.file;

import dev.wick.os.file.Workspace;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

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
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Target.correctLookAlike("write_file", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path"));
        String content = arguments.text("content");
        return ChangeSet.prepare(
                List.of(target),
                ChangeSet.Style.COUNTS,
                arguments.caller(),
                files -> files.open(target).replaceWith(content));
    }
}
