package dev.wick.tool.device;

import static dev.wick.base.Phrase.phrase;

import dev.wick.os.file.OutgoingFiles;
import dev.wick.os.file.TextFile;
import dev.wick.os.file.Workspace;
import dev.wick.protocol.Event;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Sends a file or picture to the chat that follows the session. It is judged as a read of that file. */
public record SendFile(Workspace workspace, OutgoingFiles outbox) implements Tool {
    @Override
    public ToolSpec spec() {
        return new Schema()
                .required("path", "string", "")
                .describing("send_file", "Send a file or picture to the user's chat app.");
    }

    @Override
    public Optional<Correction> correct(Arguments arguments) throws ToolException, IOException {
        return Target.correctLookAlike("send_file", workspace, arguments);
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException, IOException {
        Target target = Target.of(workspace, arguments.text("path"));
        return new Prepared(
                target.name(),
                target.reading(),
                Preview.text(phrase("Send {0} to the chat.", target.name())),
                context -> {
                    target.requireUnmoved();
                    target.requireExists(context.hidden());
                    byte[] content = TextFile.readBytes(target.path());
                    String bytes = new String(content, StandardCharsets.ISO_8859_1);
                    if (content.length == 0 || !context.secrets().mask(bytes).equals(bytes)) {
                        throw new ToolException(target.name() + (content.length == 0 ? " is empty" : " holds a secret")
                                + ", so it was not sent.");
                    }
                    String key = outbox.put(String.valueOf(target.path().getFileName()), content);
                    context.person().relay(new Event.Relayed(Event.Relayed.Action.SEND_FILE, key));
                    return Output.done(
                            "The file goes to the user's chat, if one follows this session.", phrase("sent"));
                });
    }
}
