package dev.wick.policy;

import static dev.wick.base.Phrase.phrase;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Cancellation;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The approval rules in force. This is the one place that decides whether a call runs, asks or is refused.
 *
 * @param attended whether someone follows the session, so that plan mode can ask about a command that it cannot judge
 */
public record Policy(Mode mode, boolean yesToAll, boolean planning, boolean allowHttp, Rules rules, boolean attended) {
    public Policy(Mode mode, boolean yesToAll, boolean planning, boolean allowHttp, Rules rules) {
        this(mode, yesToAll, planning, allowHttp, rules, false);
    }

    public Policy with(Mode changed, boolean all, boolean plan) {
        return new Policy(changed, all, plan, allowHttp, rules, attended);
    }

    public Policy with(Rules changed) {
        return new Policy(mode, yesToAll, planning, allowHttp, changed, attended);
    }

    public Verdict judge(String tool, List<Effect> effects, Places places) {
        Assessment call = new Assessment(tool, effects, rules, places);
        if (call.mayHideDanger && !rules.remembered().isEmpty()) { // however wide the user has made them
            return with(rules.alsoAllowing(List.of())).judge(tool, effects, places);
        }
        if (call.deniedBy.isPresent()) {
            return new Verdict.Deny(
                    "The user's rule " + call.deniedBy.get().text()
                            + " forbids it. Do not try to reach what the rule covers; to search around it, name narrower paths or use grep_files.");
        }
        if (call.exceededLimit.isPresent()) {
            return new Verdict.Deny("The line has " + call.exceededLimit.get()
                    + ", which is more than wick can check. Split it into simpler calls.");
        }
        if (planning && !call.readOnly) {
            return inPlanMode(call, effects);
        }
        if (!call.dangers.isEmpty()) {
            return new Verdict.Ask(
                    phrase("dangerous: {0}", Phrase.clauses(call.dangers)),
                    flagsToLeaveSandbox(call),
                    List.of(),
                    call.readOnly,
                    true);
        }
        if (yesToAll) {
            return new Verdict.Allow(phrase("yes-to-all"), call.readOnly);
        }
        if (call.askedBy.isPresent()) {
            return new Verdict.Ask(
                    phrase("your rule {0} asks", call.askedBy.get().text()),
                    Phrase.NONE,
                    List.of(),
                    call.readOnly,
                    false);
        }
        if (allows(mode, call)) {
            return new Verdict.Allow(whatAllowed(call), call.readOnly);
        }
        boolean canRemember = mode != Mode.ASK_ALL && !call.suggestions.contains("");
        return new Verdict.Ask(
                Phrase.clauses(call.cautions),
                flagsAllowing(call),
                canRemember ? List.copyOf(call.suggestions) : List.of(),
                call.readOnly,
                false);
    }

    /**
     * The real paths that a call names. Some may not exist, or be no valid path.
     *
     * @param mayChange those that it does not only read
     */
    public record NamedPaths(Set<String> all, Set<String> read, Set<String> mayChange) {}

    public NamedPaths pathsNamedBy(String tool, List<Effect> effects, Places places) {
        Assessment call = new Assessment(tool, effects, rules, places);
        return new NamedPaths(call.named, call.read, call.mayChange);
    }

    /** Whether a file holds secrets that would reach the model unasked if a search went through it. */
    public boolean withholds(String absolutePath, Places places) {
        return !yesToAll
                && mode != Mode.YOLO
                && new Assessment("", List.of(), rules, places).isWithheld(places.find(absolutePath));
    }

    /**
     * The names of the files and folders of secrets that a command line's searches must pass over. A folder's ends in a slash.
     *
     * @return empty if the line may show secrets
     */
    public Optional<Set<String>> secretsPassedBy(String line, Places places, Cancellation cancellation) {
        if (yesToAll || mode == Mode.YOLO) {
            return Optional.empty();
        }
        Assessment call = new Assessment("", List.of(new Effect(Effect.Kind.RUN, line)), rules, places);
        if (call.namesSecret && call.searched.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new FileSurvey(call).secretsBelow(call.searched, cancellation));
    }

    /** No mode or rule answers this question, because each was meant for a session in which things may change. */
    private Verdict inPlanMode(Assessment call, List<Effect> effects) {
        boolean isCommand = effects.stream().allMatch(effect -> effect.kind() == Effect.Kind.RUN);
        if (attended && isCommand && !call.plainlyChanges && call.dangers.isEmpty()) {
            return new Verdict.Ask(
                    phrase("plan mode is on, and wick cannot tell whether this changes anything"),
                    Phrase.NONE,
                    List.of(),
                    false,
                    false);
        }
        return new Verdict.Deny(
                "Plan mode is on, so nothing may change" + (attended ? "" : ", and only plainly read-only commands run")
                        + ". Finish exploring, then reply with your plan.");
    }

    private boolean allows(Mode candidate, Assessment call) {
        Predicate<Assessment.Need> webAllowed = need -> need == Assessment.Need.WEB && allowHttp;
        return switch (candidate) {
            case ASK_ALL -> false;
            case ASK -> call.needs.stream().allMatch(webAllowed);
            case ACCEPT_EDITS -> call.needs.stream().allMatch(webAllowed.or(need -> need == Assessment.Need.EDIT));
            case AUTO_EDIT -> !call.runsUnruledCommand && allows(Mode.ACCEPT_EDITS, call);
            case YOLO -> true;
        };
    }

    private Phrase whatAllowed(Assessment call) {
        if (call.needs.isEmpty()) {
            return !call.allowingRules.isEmpty()
                    ? phrase("rule {0}", Phrase.list(call.allowingRules))
                    : phrase("read-only");
        }
        return allows(Mode.ASK, call) ? Phrase.plain("--allow-http") : phrase("{0} mode", mode.label());
    }

    private static Phrase flagsToLeaveSandbox(Assessment call) {
        Set<String> rules = call.rulesToLeave.orElse(Set.of());
        if (call.dangers.size() > 1 || !rules.stream().allMatch(rule -> rule.matches("Bash\\([^']+"))) {
            return Phrase.NONE;
        }
        return Phrase.plain(rules.stream().map(rule -> "--allow '" + rule + "'").collect(joining(" ")));
    }

    private Phrase flagsAllowing(Assessment call) {
        if (allows(Mode.ASK, call)) {
            return phrase("leaving out {0}", mode == Mode.ASK_ALL ? "--approve" : "--approve-bash");
        }
        if (call.needs.equals(Set.of(Assessment.Need.WEB))) {
            return phrase("{0} or {1}", "--allow-http", "--yolo");
        }
        if (allows(Mode.AUTO_EDIT, call)) {
            return phrase("{0} or {1}", Phrase.list(List.of("--accept-edits", "--approve-bash")), "--yolo");
        }
        return allows(Mode.ACCEPT_EDITS, call)
                ? phrase("{0} or {1}", "--accept-edits", "--yolo")
                : Phrase.plain("--yolo");
    }

    /** Whether a rule, read as widely as a deny rule is, covers a call. */
    public static boolean covers(Json rule, String tool, List<Effect> effects, Places places) {
        Policy onlyThatRule =
                new Policy(Mode.YOLO, false, false, false, Rules.from(Json.object("deny", List.of(rule))));
        return onlyThatRule.judge(tool, effects, places) instanceof Verdict.Deny;
    }
}
