package dev.wick.policy;

import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import java.util.List;
import java.util.stream.Stream;

/** The approval rules in force. */
public record Policy(Mode mode, boolean yesToAll) {
    public Verdict judge(List<Effect> effects) {
        if (yesToAll || allows(mode, effects)) {
            return new Verdict.Allow();
        }
        boolean outside = effects.stream()
                .map(Effect::kind)
                .anyMatch(kind -> kind == Effect.Kind.READ_OUTSIDE || kind == Effect.Kind.WRITE_OUTSIDE);
        return new Verdict.Ask(outside ? "outside the workspace" : "", flagsAllowing(effects));
    }

    private static String flagsAllowing(List<Effect> effects) {
        if (allows(Mode.ASK, effects)) {
            return "leaving out --approve";
        }
        return allows(Mode.AUTO_EDIT, effects) ? "--approve-bash or --yolo" : "--yolo";
    }

    private static boolean allows(Mode mode, List<Effect> effects) {
        Stream<Effect.Kind> kinds = effects.stream().map(Effect::kind);
        return switch (mode) {
            case ASK_ALL -> false;
            case ASK -> kinds.allMatch(kind -> kind == Effect.Kind.READ);
            case AUTO_EDIT -> kinds.allMatch(kind -> kind == Effect.Kind.READ || kind == Effect.Kind.WRITE);
            case YOLO -> true;
        };
    }
}
