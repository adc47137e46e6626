package dev.wick.app;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.live.SavedDraft;
import dev.wick.live.Sockets;
import dev.wick.os.Environment;
import dev.wick.protocol.Sessions;
import dev.wick.session.SessionStore;
import dev.wick.session.StoredSessions;
import dev.wick.worktree.TaskRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists sessions, joining what their logs say with what the live ones are doing. */
public record SessionIndex(Environment environment) {
    private static final int RECENT = 30;
    /** A session that ended unseen stays in the list for this long, however many came after it. */
    private static final Duration UNSEEN_TIME = Duration.ofDays(7);

    /** One folder's, newest first. Live sessions that have no log yet come first. */
    public List<Sessions.Summary> of(SessionStore store) {
        List<Sockets.Found> live = new Sockets(environment)
                .find(id -> true).stream()
                        .filter(found ->
                                store.has(found.id()) || found.workspace().equals(Optional.of(store.workspace())))
                        .toList();
        return joined(store.list(), live, Set.of());
    }

    /** See {@link Sessions#everywhere}. */
    public List<Sessions.Summary> everywhere() {
        List<Sockets.Found> live = new Sockets(environment).find(id -> true);
        Set<String> liveIds = live.stream().map(Sockets.Found::id).collect(Collectors.toSet());
        Set<String> unseen =
                SavedDraft.unseenBelow(stored().root(), System.currentTimeMillis() - UNSEEN_TIME.toMillis());
        List<Sessions.Summary> all =
                joined(stored().recent(RECENT, id -> liveIds.contains(id) || unseen.contains(id)), live, unseen);
        return all.stream()
                .sorted(Comparator.comparingInt(SessionIndex::urgency))
                .toList();
    }

    public Optional<Path> folderOf(String id) {
        List<Sessions.Summary> stored = stored().starting(id);
        if (!stored.isEmpty()) {
            return stored.size() == 1 ? Optional.of(stored.get(0).folder()) : Optional.empty();
        }
        return new Sockets(environment)
                .find(id::equals).stream()
                        .flatMap(found -> found.workspace().stream())
                        .findFirst();
    }

    private static int urgency(Sessions.Summary session) {
        if (session.standing() == Sessions.Standing.WAITING) {
            return 0;
        }
        if (session.unseen()) {
            return 1;
        }
        return session.live() ? 2 : 3;
    }

    private Sessions.TaskState withSize(Sessions.TaskState task) {
        Optional<TaskRecord> record = TaskRecord.find(environment, task.tree());
        Phrase gone = record.filter(TaskRecord::isLanded).isPresent() ? phrase("landed") : phrase("closed");
        return new Sessions.TaskState(
                task.name(),
                task.tree(),
                record.filter(TaskRecord::isOpen)
                        .map(open -> Phrase.plain("+" + open.added() + " -" + open.removed()))
                        .orElse(gone));
    }

    private List<Sessions.Summary> joined(List<Sessions.Summary> stored, List<Sockets.Found> live, Set<String> unseen) {
        Map<String, Sessions.Summary> byId = new LinkedHashMap<>();
        Map<String, Sockets.Found> running = new HashMap<>();
        Set<String> saved = stored.stream().map(Sessions.Summary::id).collect(Collectors.toSet());
        for (Sockets.Found found : live) {
            running.put(found.id(), found);
            if (!saved.contains(found.id()) && found.workspace().isPresent()) {
                byId.put(
                        found.id(),
                        Sessions.Summary.stored(
                                        found.id(),
                                        phrase("(no message)"),
                                        found.workspace().get(),
                                        System.currentTimeMillis(),
                                        Sessions.Standing.DONE)
                                .with(found.standing(Sessions.Standing.DONE), true, false));
            }
        }
        for (Sessions.Summary log : stored) {
            Sockets.Found found = running.get(log.id());
            Sessions.Standing standing = found == null ? log.standing() : found.standing(log.standing());
            byId.put(
                    log.id(),
                    log.in(log.folder(), log.task().map(this::withSize))
                            .with(standing, found != null, found == null && unseen.contains(log.id())));
        }
        return List.copyOf(byId.values());
    }

    private StoredSessions stored() {
        return new StoredSessions(environment.stateFolder().resolve("sessions"));
    }
}
