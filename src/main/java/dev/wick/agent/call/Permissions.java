package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.HeadAndTail;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.ProjectRecord;
import dev.wick.policy.Policy;
import dev.wick.policy.Verdict;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Report;
import dev.wick.tool.PreparedCall;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A session's policy: the flags, the configured rules, and the rules that the user has had remembered. */
public final class Permissions {
    private final Places places;
    private final ProjectRecord project;
    private final Rules configured;
    private volatile Predicate<String> hidden;
    private volatile List<String> remembered;
    private Policy policy;

    public Permissions(Policy initial, Places places, ProjectRecord project) throws ConfigException {
        this.places = places;
        this.project = project;
        this.configured = initial.rules();
        this.hidden = configured.hiding(places);
        this.remembered = project.rememberedRules();
        this.policy = initial.with(configured.alsoAllowing(remembered));
    }

    synchronized Policy policy() {
        return policy;
    }

    synchronized Policy change(UnaryOperator<Policy> how) {
        policy = how.apply(policy);
        return policy;
    }

    Verdict judge(String tool, List<Effect> effects) {
        return policy().judge(tool, effects, places);
    }

    /** As if the session were in another mode. */
    Verdict judgeIn(Mode mode, String tool, List<Effect> effects) {
        Policy now = policy();
        return now.with(mode, now.yesToAll(), now.planning()).judge(tool, effects, places);
    }

    /** As far as the policy can read the call's command line. */
    Policy.NamedPaths pathsNamedBy(PreparedCall call) {
        return policy().pathsNamedBy(call.name(), call.prepared().effects(), places);
    }

    /** Tells of an absolute path whether a search must pass over it for its secrets. */
    Predicate<Path> withheld() {
        Predicate<String> secrets = places.secrets();
        return path -> secrets.test(path.toString()) && policy().withholds(path.toString(), places);
    }

    Optional<Set<String>> secretsPassedBy(String line, Cancellation cancellation) {
        return policy().secretsPassedBy(line, places, cancellation);
    }

    Path realPath(String path) {
        return Path.of(places.find(path).real());
    }

    /** {@code path} is absolute. */
    public boolean hides(Path path) {
        return hidden.test(path.toString());
    }

    /** Call this when a folder has been added to the workspace, so that the rules hide files there too. */
    public void coverAddedFolders() {
        hidden = configured.hiding(places);
    }

    /** Why rules that the user wrote for a call cannot be remembered for it. */
    Optional<Phrase> faultOf(List<String> rules, String tool, List<Effect> effects) {
        for (String rule : rules) {
            if (Rule.parse(rule).isEmpty()) {
                return Optional.of(phrase("{0} is not a rule such as Bash(git diff *)", quoted(rule)));
            }
        }
        Policy now = policy();
        Rules widened = configured.alsoAllowing(
                Stream.concat(remembered.stream(), rules.stream()).toList());
        if (now.with(now.mode(), false, false).with(widened).judge(tool, effects, places) instanceof Verdict.Allow) {
            return Optional.empty();
        }
        return Optional.of(phrase("{0} does not allow all of this call", quoted(String.join(", ", rules))));
    }

    private static String quoted(String text) {
        return Json.of(HeadAndTail.cut(text, 200)).toString();
    }

    /** Returns what to tell the user. */
    Phrase remember(List<String> rules) {
        return store(
                stored -> Stream.concat(stored.stream(), rules.stream())
                        .distinct()
                        .toList(),
                phrase("Now allowed in this folder: {0}. /permissions lists the rules.", String.join(", ", rules)));
    }

    public Phrase remove(String ruleOrNumber) {
        List<String> listed = remembered;
        int index =
                ruleOrNumber.matches("\\d{1,6}") ? Integer.parseInt(ruleOrNumber) - 1 : listed.indexOf(ruleOrNumber);
        if (index < 0 || index >= listed.size()) {
            return phrase(
                    "There is no remembered rule {0}. /permissions lists them; those from config.json are removed there.",
                    ruleOrNumber);
        }
        String rule = listed.get(index);
        return store(
                stored -> stored.stream().filter(other -> !other.equals(rule)).toList(), phrase("Removed {0}.", rule));
    }

    public synchronized Report report() {
        return new Report.Permissions(
                remembered, texts(configured.deny()), texts(configured.ask()), texts(configured.allow()));
    }

    private Phrase store(UnaryOperator<List<String>> change, Phrase success) {
        try {
            List<String> changed = project.changeRememberedRules(change);
            synchronized (this) {
                remembered = changed;
                policy = policy.with(configured.alsoAllowing(changed));
            }
            return success;
        } catch (ConfigException e) {
            return e.explanation();
        }
    }

    private static List<String> texts(List<Rule> rules) {
        return rules.stream().map(Rule::text).toList();
    }
}
