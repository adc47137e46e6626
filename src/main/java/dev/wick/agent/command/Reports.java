package dev.wick.agent.command;

import dev.wick.agent.call.Permissions;
import dev.wick.agent.call.Toolbox;
import dev.wick.agent.model.Models;
import dev.wick.agent.model.Requester;
import dev.wick.base.Cancellation;
import dev.wick.base.IoErrors;
import dev.wick.base.Phrase;
import dev.wick.knowledge.Memory;
import dev.wick.protocol.Event;
import dev.wick.protocol.Follower;
import dev.wick.protocol.Message;
import dev.wick.protocol.Report;
import dev.wick.protocol.Tokens;
import dev.wick.protocol.ToolCall;
import dev.wick.protocol.Usage;
import dev.wick.provider.ProviderException;
import dev.wick.session.Conversation;
import dev.wick.session.Session;
import dev.wick.undo.store.Stopped;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers the data that a front end asks a session for. */
record Reports(
        Session session,
        Toolbox toolbox,
        Permissions permissions,
        Optional<Memory> memory,
        Models models,
        Requester requester) {
    Report on(Report.Topic topic, Cancellation cancellation) {
        try {
            return gather(topic, cancellation);
        } catch (Stopped e) {
            return Report.NONE;
        } catch (IOException e) {
            return new Report.Text(IoErrors.describe(e));
        }
    }

    private Report gather(Report.Topic topic, Cancellation cancellation) throws IOException {
        return switch (topic) {
            case COST -> session.conversation().cost();
            case CONTEXT -> context(session.conversation(), cancellation);
            case LAST_EXCHANGE -> new Report.Exchange(requester.lastExchange());
            case MEMORY -> notes(memory);
            case PERMISSIONS -> permissions.report();
            case MCP -> new Report.Servers(toolbox.servers().report());
            case REMINDERS -> new Report.Reminders(session.conversation().reminders());
            case MODELS -> models.available(cancellation);
            case AUDIT -> audit();
            case PROCESSES -> new Report.Processes(toolbox.processes().report());
            case DIFF -> new Report.Changes(toolbox.checkpoints().reversals().sessionDiff(cancellation));
            case REVIEW -> toolbox.checkpoints().reversals().unreviewed(cancellation);
        };
    }

    /** Every call with who or what let it run, and every question that is about no call. */
    private Report audit() {
        List<Report.Decision> decisions = new ArrayList<>();
        List<ToolCall> calls = new ArrayList<>();
        new Follower(session.bus(), 0, linked -> {
                    if (linked.event() instanceof Event.ToolCalled) {
                        calls.add(linked.call().orElseThrow());
                    } else if (linked.event() instanceof Event.Answered answered
                            && linked.call().isEmpty()
                            && linked.question().isPresent()) {
                        decisions.add(new Report.Decision(
                                linked.entry().time(),
                                linked.entry().agent(),
                                "",
                                linked.question().get().title(),
                                Phrase.NONE,
                                Phrase.NONE,
                                List.of(answered.answer())));
                    }
                })
                .catchUp();
        for (ToolCall call : calls) {
            Phrase approvedBy = call.start().map(Event.ToolStarted::approvedBy).orElse(Phrase.NONE);
            Phrase whyNotRun = call.start().isPresent()
                    ? Phrase.NONE
                    : call.result().map(ToolCall.Result::brief).orElse(Phrase.NONE);
            decisions.add(new Report.Decision(
                    call.time(),
                    call.key().agent(),
                    call.name(),
                    Phrase.plain(call.subject()),
                    approvedBy,
                    whyNotRun,
                    call.answers()));
        }
        decisions.sort(Comparator.comparingLong(Report.Decision::time));
        return new Report.Audit(decisions);
    }

    private static Report notes(Optional<Memory> memory) throws IOException {
        return memory.isEmpty()
                ? new Report.Memory("", "")
                : new Report.Memory(memory.get().recall(""), memory.get().file().toString());
    }

    private Report context(Conversation conversation, Cancellation cancellation) {
        Event.PrefixSet prefix = conversation.prefix().orElseGet(requester.briefing()::freshPrefix);
        Shares shares = new Shares(new LinkedHashMap<>());
        shares.add(Report.Content.SYSTEM_PROMPT, "", Tokens.in(prefix.system()));
        shares.add(Report.Content.TOOL_DEFINITIONS, "", Tokens.inTools(prefix.tools()));
        Map<String, String> toolOfCall = new HashMap<>();
        for (Conversation.Item item : conversation.items()) {
            long tokens = Tokens.in(item.message());
            if (item.message() instanceof Message.Assistant reply) {
                reply.calls().forEach(call -> toolOfCall.put(call.id(), call.name()));
                shares.add(Report.Content.REPLIES, "", tokens - Tokens.in(reply.thinking()));
                shares.add(Report.Content.THINKING, "", Tokens.in(reply.thinking()));
            } else if (item.message() instanceof Message.ToolResult result) {
                shares.add(Report.Content.RESULTS, toolOfCall.getOrDefault(result.callId(), ""), tokens);
            } else {
                shares.add(item.seq() == 0 ? Report.Content.SUMMARY : Report.Content.MESSAGES, "", tokens);
            }
        }
        List<Report.Share> all = List.copyOf(shares.byName().values());
        long used = conversation.prefix().isPresent()
                ? conversation.contextTokens()
                : all.stream().mapToLong(Report.Share::tokens).sum();
        try {
            Usage next = requester.costOfNext(used, cancellation);
            return new Report.Context(
                    models.selected().contextWindow(),
                    requester.ceiling(cancellation),
                    used,
                    next,
                    all,
                    prefix.system());
        } catch (ProviderException e) {
            return new Report.Text(e.explanation());
        }
    }

    private record Shares(Map<String, Report.Share> byName) {
        void add(Report.Content content, String tool, long tokens) {
            byName.merge(
                    content + tool,
                    new Report.Share(content, tool, tokens),
                    (old, more) -> new Report.Share(content, tool, old.tokens() + tokens));
        }
    }
}
