package dev.wick.agent.call;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Phrase;
import dev.wick.knowledge.AgentRole;
import dev.wick.policy.Verdict;
import dev.wick.protocol.Mode;
import dev.wick.tool.PreparedCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the roles of an agent, and of those above it, tighten the session's policy.
 *
 * @param readOnly whether any call that would change something is refused
 * @param modes a call that would ask in one of these asks
 * @param neverAsks whether a call that would ask is refused
 * @param roles whose forbidden tools are left out
 */
public record RoleLimits(boolean readOnly, List<Mode> modes, boolean neverAsks, List<AgentRole> roles) {
    public static final RoleLimits NONE = new RoleLimits(false, List.of(), false, List.of());

    public RoleLimits and(AgentRole role) {
        List<Mode> all = new ArrayList<>(modes);
        if (role.permissionMode().get("mode").isPresent()) {
            all.add(role.permissionMode().get("mode").asEnum(Mode.ASK));
        }
        return new RoleLimits(
                readOnly || role.readOnly(),
                all,
                neverAsks || role.permissionMode().get("neverAsks").asBoolean(false),
                Stream.concat(roles.stream(), Stream.of(role)).toList());
    }

    public boolean forbids(String tool) {
        return roles.stream().anyMatch(role -> role.forbids(tool));
    }

    Verdict judge(PreparedCall call, Permissions permissions) {
        Verdict verdict = permissions.judge(call.name(), call.prepared().effects());
        if (readOnly && !verdict.readOnly() && !(verdict instanceof Verdict.Deny)) {
            return new Verdict.Deny("Your role is read-only. Report what should change instead.");
        }
        for (Mode mode : modes) {
            if (verdict instanceof Verdict.Allow
                    && permissions.judgeIn(mode, call.name(), call.prepared().effects()) instanceof Verdict.Ask ask) {
                verdict = new Verdict.Ask(
                        phrase("the permissionMode of its role asks"), Phrase.NONE, ask.rules(), ask.readOnly(), false);
            }
        }
        if (neverAsks && verdict instanceof Verdict.Ask) {
            return new Verdict.Deny(
                    "It needs approval, and your role may not ask for that. Report what should be done instead.");
        }
        return verdict;
    }
}
