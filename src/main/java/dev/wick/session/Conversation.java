package dev.wick.session;

import dev.wick.base.Json;
import dev.wick.protocol.CheckResult;
import dev.wick.protocol.Entry;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.FileDelta;
import dev.wick.protocol.FileSeen;
import dev.wick.protocol.Goal;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Reminder;
import dev.wick.protocol.Report;
import dev.wick.protocol.SessionState;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the log says the model has been told. It reads the bus like any other reader, catching up on each call. */
public final class Conversation {
    /**
     * A message, and the number of the event that it came from.
     *
     * @param lostItsBasis whether it is a reply to a history of which damage to the log has taken a part
     */
    public record Item(long seq, Message message, boolean lostItsBasis) {}

    private final Feed feed;
    private final String agent;
    private final List<Item> items = new ArrayList<>();
    private final Set<String> callIds = new HashSet<>();
    private final CreatedFiles created = new CreatedFiles();
    /** The files of the results that a line stands in for, by the number of each result. */
    private final NavigableMap<Long, String> prunedFiles = new TreeMap<>();

    private final FilesSeen filesSeen = new FilesSeen();
    private final SessionState state;
    /** From the number of each rewind to the number of the first event that it took out. */
    private final NavigableMap<Long, Long> rewoundRanges = new TreeMap<>();

    private boolean planning;
    private long seq;

    private Event.@Nullable PrefixSet prefix;
    private Event.@Nullable TermsSet terms;
    private final Map<String, String> addresses = new HashMap<>();
    /** Reasoning from before this event was made under another prefix. */
    private long prefixSeq;

    private String changedInstructions = "";
    private final List<Said> userMessages = new ArrayList<>();
    private final Set<String> skills = new LinkedHashSet<>();
    /** Whether the server's last count of tokens still holds. */
    private boolean isCounted;

    private long tokensSinceReport;

    /**
     * What must outlive any compaction.
     *
     * @param skills the files of those that the model has read
     * @param todo the model's latest checklist, or ""
     */
    public record Landmarks(List<Said> userMessages, List<String> skills, String todo) {}

    /** A message of the user's, and the number of its event. */
    public record Said(long seq, String text) {}

    /** The main agent's. */
    public Conversation(Feed feed) {
        this(feed, Entry.MAIN_AGENT, 0);
    }

    /** {@code agent} has no event up to the one numbered {@code after}. */
    Conversation(Feed feed, String agent, long after) {
        this.feed = feed;
        this.agent = agent;
        this.seq = after;
        this.state = new SessionState(agent);
    }

    /** As far as it has been read. */
    SessionState state() {
        return state;
    }

    String agent() {
        return agent;
    }

    public synchronized List<Reminder> reminders() {
        catchUp();
        return state.reminders();
    }

    public synchronized Goal goal() {
        catchUp();
        return state.goal();
    }

    public synchronized Optional<Event.TaskSet> task() {
        catchUp();
        return state.task();
    }

    /** Of the latest turn. */
    public synchronized Optional<CheckResult> check() {
        catchUp();
        return state.check();
    }

    public synchronized Optional<CheckResult> lastCheck() {
        catchUp();
        return state.lastCheck();
    }

    public synchronized Optional<String> firstMessage() {
        catchUp();
        return userMessages.stream().findFirst().map(Said::text);
    }

    public synchronized Preview.Checklist todo() {
        catchUp();
        return state.todo();
    }

    /** What the session last left in a file that it has surely created, as a {@link FileDelta} has it, or "". */
    public synchronized String createdVersion(String path) {
        catchUp();
        return created.versionOf(path);
    }

    public synchronized int subAgentsStarted() {
        catchUp();
        return state.subAgents();
    }

    public synchronized Optional<Event.PrefixSet> prefix() {
        catchUp();
        return Optional.ofNullable(prefix);
    }

    public synchronized Optional<Event.ModelSelected> model() {
        catchUp();
        return state.model().backend().isEmpty() ? Optional.empty() : Optional.of(state.model());
    }

    public synchronized Optional<Event.TermsSet> terms() {
        catchUp();
        return Optional.ofNullable(terms);
    }

    /** The address that each backend last had in this session. */
    public synchronized Map<String, String> addresses() {
        catchUp();
        return Map.copyOf(addresses);
    }

    public synchronized List<Item> items() {
        catchUp();
        return List.copyOf(items);
    }

    public synchronized Map<Long, String> prunedFiles() {
        catchUp();
        return Map.copyOf(prunedFiles);
    }

    /** The part of {@link #contextTokens} that the last request and its reply had. */
    public synchronized long countedTokens() {
        catchUp();
        return isCounted ? state.contextTokens() : 0;
    }

    public synchronized List<Message> historyFor(History.Reader reader) {
        return History.legalFor(reader, items(), prefixSeq);
    }

    /** Whether {@code instructions} are the latest that the model was given. */
    public synchronized boolean follows(String instructions) {
        catchUp();
        return changedInstructions.isEmpty()
                ? prefix != null && prefix.system().contains(instructions)
                : changedInstructions.equals(instructions);
    }

    /** Whether the history still holds this text of a {@link Event.ContextAdded}. */
    public synchronized boolean hasContext(String text) {
        Message message = asContext(text);
        return items().stream().anyMatch(item -> item.message().equals(message));
    }

    /** Whether the model was last told that plan mode is on. */
    public synchronized boolean knowsOfPlanning() {
        catchUp();
        return planning;
    }

    public synchronized boolean hasCall(String id) {
        catchUp();
        return callIds.contains(id);
    }

    /** The first line of a file with this content that the model has not seen; empty if it has seen them all. */
    public synchronized OptionalLong firstUnseenLine(String path, String hash) {
        catchUp();
        return filesSeen.firstUnseenLine(path, hash);
    }

    /** The encoding that the model last named for a file, or "". */
    public synchronized String encodingOf(String path) {
        catchUp();
        return filesSeen.encodingOf(path);
    }

    public synchronized Landmarks landmarks() {
        catchUp();
        return new Landmarks(
                List.copyOf(userMessages), List.copyOf(skills), state.todo().text());
    }

    /** The total of every request in the log, sub-agents' included. */
    public synchronized Report.Cost cost() {
        catchUp();
        return new Report.Cost(state.usage(), state.knownDollars());
    }

    /** The size of the next request: what the server last counted, and an estimate for the rest. */
    public synchronized long contextTokens() {
        catchUp();
        return isCounted
                ? state.contextTokens() + tokensSinceReport
                : prefixTokens()
                        + items.stream()
                                .mapToLong(item -> Tokens.in(item.message()))
                                .sum();
    }

    public synchronized long prefixTokens() {
        return prefix().map(set -> Tokens.in(set.system()) + Tokens.inTools(set.tools()))
                .orElse(0L);
    }

    /** Takes the next entry. Passing a stored log through here as it loads spares reading it twice. */
    public synchronized void accept(Entry entry) {
        state.accept(entry);
        seq = entry.seq();
        if (entry.event() instanceof Event.FilesChanged changed) {
            created.accept(changed);
        }
        if (entry.agent().equals(agent)) {
            apply(entry.event());
        }
    }

    private void apply(Event event) {
        if (event instanceof Event.PrefixSet set) {
            prefix = set;
            prefixSeq = seq;
            changedInstructions = "";
            isCounted = false;
        } else if (event instanceof Event.ModelSelected selected
                && !selected.apiBase().isEmpty()) {
            addresses.put(selected.backend(), selected.apiBase());
        } else if (event instanceof Event.TermsSet set) {
            terms = set;
        } else if (event instanceof Event.UserSaid said) {
            add(messageOf(said));
            said.attachments().forEach(file -> file.seen().forEach(this::see));
            userMessages.add(new Said(seq, said.text()));
        } else if (event instanceof Event.ContextAdded added) {
            addContext(added);
        } else if (event instanceof Event.Replied replied) {
            addReply(replied);
        } else if (event instanceof Event.ToolFinished finished
                && !finished.result().callId().startsWith(Part.Call.INLINE)) {
            add(finished.result());
            finished.seen().forEach(this::see);
        } else if (event instanceof Event.Rewound rewound) {
            rewind(Math.min(rewound.to(), seq));
        } else if (event instanceof Event.Pruned pruned) {
            prune(pruned);
        } else if (event instanceof Event.Compacted compacted) {
            prunedFiles.headMap(compacted.keepFrom()).clear();
            planning = false; // the message that said so may be gone
            items.removeIf(item -> item.seq() < compacted.keepFrom());
            items.add(0, new Item(0, Message.User.of(compacted.summary()), false));
            prefixSeq = seq;
            isCounted = false;
        }
    }

    private void prune(Event.Pruned pruned) {
        Map<Long, String> lines = new HashMap<>();
        for (Event.Pruned.Result result : pruned.results()) {
            lines.put(result.seq(), result.line());
            prunedFiles.put(result.seq(), result.file());
        }
        items.replaceAll(item -> item.message() instanceof Message.ToolResult old && lines.containsKey(item.seq())
                ? new Item(
                        item.seq(),
                        new Message.ToolResult(old.callId(), lines.get(item.seq()), List.of(), old.failed()),
                        false)
                : item);
        prefixSeq = seq;
        tokensSinceReport = 0;
    }

    private void see(FileSeen file) {
        filesSeen.add(file);
        if (file.path().endsWith("/SKILL.md")) {
            skills.add(file.path());
        }
    }

    private void catchUp() {
        feed.forEachAfter(seq, this::accept);
    }

    /** What compaction dropped is still in the log, so the conversation is read again without the rewound parts. */
    private void rewind(long to) {
        long now = seq;

        rewoundRanges.put(now, to);
        items.clear();
        filesSeen.clear();
        prunedFiles.clear();
        prefix = null;
        planning = false;
        userMessages.clear();
        skills.clear();
        feed.forEachAfter(0, entry -> {
            boolean rewound =
                    rewoundRanges.tailMap(entry.seq(), true).values().stream().anyMatch(start -> start <= entry.seq());
            boolean lasts = entry.event() instanceof Event.ModelSelected || entry.event() instanceof Event.TermsSet;
            if (entry.seq() < now && entry.agent().equals(agent) && (!rewound || lasts)) {
                seq = entry.seq();
                apply(entry.event());
            }
        });
        seq = now;
    }

    private void addContext(Event.ContextAdded added) {
        if (added.source() == Event.ContextAdded.Source.INSTRUCTIONS) {
            changedInstructions = added.text();
            add(Message.User.of("[The instructions have changed. These replace the earlier ones.]\n" + added.text()));
        } else if (added.source() == Event.ContextAdded.Source.SHELL) {
            add(Message.User.of("[The user ran a command.]\n$ " + added.label().english() + "\n" + added.text()));
        } else {
            if (added.source() == Event.ContextAdded.Source.PLANNING) {
                planning = added.label().equals(Event.ContextAdded.PLANNING_ON);
            }
            add(asContext(added.text()));
        }
    }

    private static Message asContext(String text) {
        return Message.User.of("[" + text + "]");
    }

    private void addReply(Event.Replied replied) {
        add(new Item(seq, replied.message(), replied.follows() != items.size()));
        replied.message().calls().forEach(call -> callIds.add(call.id()));
        if (replied.usage().tokens() > 0) {
            isCounted = replied.usage().input() > 0;
            tokensSinceReport = 0;
        }
        if (replied.stop() == Stop.INTERRUPTED) {
            add(Message.User.of("[The user interrupted this reply.]"));
        }
    }

    private void add(Message message) {
        add(new Item(seq, message, false));
    }

    private void add(Item item) {
        items.add(item);
        tokensSinceReport += Tokens.in(item.message());
        if (!item.message().images().isEmpty() && ImageWindow.trim(items)) {
            prefixSeq = seq;
        }
    }

    private static Message messageOf(Event.UserSaid said) {
        Stream<String> files = said.attachments().stream()
                .map(file -> "<attached path=" + Json.of(file.name()) + ">\n" + file.text() + "\n</attached>");
        return new Message.User(
                Stream.concat(Stream.of(said.text()), files).toList(),
                said.attachments().stream()
                        .flatMap(file -> file.images().stream())
                        .toList());
    }

    /** Which versions of which files a model knows, and how much of each. */
    private static final class FilesSeen {
        private record Version(String path, String hash) {}

        private final Map<Version, List<FileSeen>> parts = new HashMap<>();

        private final Map<String, String> encodings = new HashMap<>();

        /** The encoding that the model last named for a file, or "". */
        String encodingOf(String path) {
            return encodings.getOrDefault(path, "");
        }

        void add(FileSeen seen) {
            if (!seen.encoding().isEmpty()) {
                encodings.put(seen.path(), seen.encoding());
            }
            parts.computeIfAbsent(new Version(seen.path(), seen.hash()), version -> new ArrayList<>())
                    .add(seen);
        }

        void clear() {
            parts.clear();
            encodings.clear();
        }

        /** The first line of this version that the model has not seen; empty if it has seen them all. */
        OptionalLong firstUnseenLine(String path, String hash) {
            List<FileSeen> known = new ArrayList<>(parts.getOrDefault(new Version(path, hash), List.of()));
            known.sort(Comparator.comparingLong(FileSeen::from));
            long next = 1;
            for (FileSeen part : known) {
                if (part.from() <= next) {
                    next = Math.max(next, part.to() + 1);
                }
            }
            return next > FileSeen.END ? OptionalLong.empty() : OptionalLong.of(next);
        }
    }
}
