package dev.wick.agent;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.hook.HookAnswer;
import dev.wick.agent.hook.Hooks;
import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.knowledge.Library;
import dev.wick.knowledge.PromptCall;
import dev.wick.mcp.McpServers;
import dev.wick.mcp.transport.McpException;
import dev.wick.protocol.Attachment;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Image;
import dev.wick.protocol.PromptCommand;
import dev.wick.session.EventBus;
import dev.wick.session.ImageWindow;
import dev.wick.tool.ToolException;
import dev.wick.tool.file.Picture;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Puts the user's messages into the log, with their attachments and with what hooks have to say of them. */
public final class UserMessages {
    private static final int MAX_INLINE_COMMANDS = 20;

    private final EventBus bus;
    private final Library library;

    private final Loop loop;
    private final Mentions mentions;
    private final Hooks hooks;
    private final McpServers servers;
    private boolean sessionHasStarted;

    public UserMessages(EventBus bus, Mentions mentions, Library library, Hooks hooks, McpServers servers, Loop loop) {
        this.bus = bus;
        this.mentions = mentions;
        this.loop = loop;
        this.library = library;

        this.hooks = hooks;
        this.servers = servers;
    }

    /** Returns whether any message got through. One that a hook blocks, or a server cannot fill in, goes back to the user. */
    boolean admit(List<Command.Say> messages, Cancellation cancellation) {
        servers.concealTokens();
        if (!sessionHasStarted) {
            HookAnswer start = hooks.onSessionStart(cancellation);
            if (start.stop().isPresent()) {
                return handBack(
                        messages.stream().map(Command.Say::text).toList(),
                        phrase("A SessionStart hook says: {0}", start.stop().get()));
            }
            sessionHasStarted = true;
            addContext(start);
        }
        boolean admitted = false;
        for (Command.Say message : messages) {
            admitted |= admit(message, cancellation);
        }
        List<String> late = servers.awaitOffers(cancellation);
        if (!late.isEmpty() && !cancellation.isCancelled()) {
            bus.publish(Event.info(
                    phrase("Going on without MCP servers that are still starting: {0}.", String.join(", ", late))));
        }
        return admitted;
    }

    private boolean admit(Command.Say message, Cancellation cancellation) {
        String text = message.text();
        boolean mayCall = message.ownWords().startsWith("/");
        Optional<PromptCall> call = mayCall ? library.promptCalledBy(text) : Optional.empty();
        // No command of a prompt runs before the hook has had its say.
        HookAnswer outcome = hooks.onPrompt(
                call.filter(called -> called.count() == 0)
                        .map(called -> called.prompt(command -> ""))
                        .orElse(text),
                cancellation);
        if (outcome.refusal().isPresent()) {
            return handBack(
                    List.of(text),
                    phrase(
                            "A UserPromptSubmit hook says: {0}",
                            outcome.refusal().get()));
        }

        if (call.isPresent() && call.get().count() > MAX_INLINE_COMMANDS) {
            return handBack(
                    List.of(text),
                    phrase(
                            "This prompt has over {0} inline commands. Join some of them in its file.",
                            MAX_INLINE_COMMANDS));
        }
        Event.UserSaid said;
        try {
            said = call.isPresent()
                    ? filledIn(call.get(), message, cancellation)
                    : servers.expand(mayCall ? text : "", cancellation)
                            .orElseGet(() -> new Event.UserSaid(text, mentions.attachments(message.ownWords())));
        } catch (McpException e) {
            return handBack(List.of(text), e.explanation());
        }
        if (call.isPresent() && call.get().count() > 0 && cancellation.isCancelled()) {
            return handBack(List.of(text), phrase("The prompt was not sent, because its commands were stopped."));
        }
        try {
            said = withPictures(said, message.pictures());
        } catch (ToolException e) {
            return handBack(List.of(text), phrase("The message was not sent. {0}", String.valueOf(e.getMessage())));
        }
        bus.publish(said);
        said.attachments()
                .forEach(file -> file.seen().forEach(seen -> loop.instructions().touch(List.of(Path.of(seen.path())))));
        addContext(outcome);
        return true;
    }

    private static Event.UserSaid withPictures(Event.UserSaid said, List<Image> given) throws ToolException {
        List<Attachment> all = new ArrayList<>(said.attachments());
        for (Image image : given) {
            Picture picture = Picture.of(Base64.getMimeDecoder().decode(image.base64()))
                    .orElseThrow(() -> new ToolException("A picture must be a PNG, JPEG, GIF or WebP file."));
            all.add(new Attachment("picture", picture.describe().english(), List.of(picture.toImage())));
        }
        if (!given.isEmpty()
                && !ImageWindow.holds(
                        all.stream().flatMap(file -> file.images().stream()).toList())) {
            throw new ToolException("Its pictures are too many or too large together. Send fewer.");
        }
        return new Event.UserSaid(said.text(), all);
    }

    /** A mention in a command's output attaches nothing. */
    private Event.UserSaid filledIn(PromptCall call, Command.Say message, Cancellation cancellation) {
        long room = loop.requester().roomForResults() / Math.max(1, call.count());
        String prompt = call.prompt(command -> loop.tools().runInline(command, room, cancellation));
        return new Event.UserSaid(
                prompt, mentions.attachments(call.ownWords(PromptCommand.argumentsIn(message.ownWords()))));
    }

    private boolean handBack(List<String> texts, Phrase why) {
        bus.publish(Event.warning(why));
        bus.publish(new Event.QueueChanged(List.of(), texts));
        return false;
    }

    /** Returns whether a Stop hook has given the model a reason to go on. */
    boolean objectsToStopping(String reply, boolean hasObjectedBefore, Cancellation cancellation) {
        HookAnswer answer = hooks.onStop(reply, hasObjectedBefore, cancellation);
        if (answer.stop().isPresent()) {
            bus.publish(Event.info(
                    phrase("A hook stopped the turn: {0}", answer.stop().get())));
            return false;
        }
        answer.objection().map(Phrase::english).ifPresent(this::tell);
        return answer.objection().isPresent();
    }

    private void addContext(HookAnswer outcome) {
        if (!outcome.output().isEmpty()) {
            tell(outcome.output());
        }
    }

    private void tell(String text) {
        bus.publish(new Event.ContextAdded(
                Event.ContextAdded.Source.HOOK,
                phrase("A hook told the model: {0}", text),
                "The user's hook says: " + text));
    }
}
