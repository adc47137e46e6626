package dev.wick.policy;

import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The approval rules in force. This is the one place that decides whether a call runs, asks or is refused. */
public record Policy(Mode mode, boolean yesToAll, boolean planning, boolean allowHttp, Rules rules) {
    public Policy with(Mode changed, boolean all, boolean plan) {
        return new Policy(changed, all, plan, allowHttp, rules);
    }

    public Policy with(Rules changed) {
        return new Policy(mode, yesToAll, planning, allowHttp, changed);
    }

    public Verdict judge(String tool, List<Effect> effects, Places places) {
        Assessment call = new Assessment(tool, effects, rules, places);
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
            return new Verdict.Deny(
                    "Plan mode is on, so nothing may change, and only plainly read-only commands run. Finish exploring, then reply with your plan.");
        }
        if (!call.dangers.isEmpty()) {
            return new Verdict.Ask("dangerous: " + String.join("; ", call.dangers), "", List.of(), call.readOnly, true);
        }
        if (yesToAll) {
            return new Verdict.Allow("yes-to-all", call.readOnly);
        }
        if (call.askedBy.isPresent()) {
            return new Verdict.Ask(
                    "your rule " + call.askedBy.get().text() + " asks", "", List.of(), call.readOnly, false);
        }
        if (allows(mode, call)) {
            return new Verdict.Allow(whatAllowed(call), call.readOnly);
        }
        boolean canRemember = mode != Mode.ASK_ALL && !call.suggestions.contains("");
        return new Verdict.Ask(
                String.join("; ", call.cautions),
                flagsAllowing(call),
                canRemember ? List.copyOf(call.suggestions) : List.of(),
                call.readOnly,
                false);
    }

    /** The real paths that exist and that a call names. */
    public Set<String> pathsNamedBy(String tool, List<Effect> effects, Places places) {
        return new Assessment(tool, effects, rules, places).named;
    }

    private boolean allows(Mode candidate, Assessment call) {
        Predicate<Assessment.Need> webAllowed = need -> need == Assessment.Need.WEB && allowHttp;
        return switch (candidate) {
            case ASK_ALL -> false;
            case ASK -> call.needs.stream().allMatch(webAllowed);
            case AUTO_EDIT ->
                !call.runsUnruledCommand
                        && call.needs.stream().allMatch(webAllowed.or(need -> need == Assessment.Need.EDIT));
            case YOLO -> true;
        };
    }

    private String whatAllowed(Assessment call) {
        if (call.needs.isEmpty()) {
            return !call.allowingRules.isEmpty() ? "rule " + String.join(", ", call.allowingRules) : "read-only";
        }
        return allows(Mode.ASK, call) ? "--allow-http" : mode.label() + " mode";
    }

    private String flagsAllowing(Assessment call) {
        if (allows(Mode.ASK, call)) {
            return mode == Mode.ASK_ALL ? "leaving out --approve" : "leaving out --approve-bash";
        }
        return call.needs.equals(Set.of(Assessment.Need.WEB))
                ? "--allow-http or --yolo"
                : allows(Mode.AUTO_EDIT, call) ? "--approve-bash or --yolo" : "--yolo";
    }
}
