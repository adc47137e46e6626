package dev.wick.front.tui;

import static dev.wick.base.Phrase.phrase;
import static dev.wick.base.UserLanguage.tr;

import dev.wick.front.tui.pane.Picker;
import dev.wick.protocol.Sessions;
import dev.wick.text.Figures;
import dev.wick.text.Line;
import dev.wick.text.Role;
import dev.wick.text.Sanitizer;
import java.util.List;

/** /sessions: the recent sessions of every folder. A digit opens one of the first nine. */
final class SessionList {
    private SessionList() {}

    static void open(Ui ui) {
        Sessions sessions = ui.surroundings().sessions();
        String own = ui.session().port().sessionId();
        ui.closeOverlays();
        ui.openWhenReady(phrase("sessions"), cancellation -> {
            List<Sessions.Summary> others = sessions.everywhere().stream()
                    .filter(each -> !each.id().equals(own))
                    .toList();
            long now = System.currentTimeMillis();
            return Picker.numbered(
                    phrase("other sessions"), Picker.items(others, (each, width) -> row(each, now, width), each -> {
                        ui.closeOverlay();
                        SessionCommands.open(ui, each.folder(), each.id(), /* overrides= */ false);
                    }));
        });
    }

    private static Line row(Sessions.Summary session, long now, int width) {
        Role role = switch (session.standing()) {
            case WAITING -> Role.WARNING;
            case FAILED -> Role.ERROR;
            case WORKING -> Role.ACCENT;
            default -> session.unseen() ? Role.SUCCESS : Role.MUTED;
        };
        boolean isNarrow = width < Layout.PHONE_BELOW_COLUMNS;
        long age = now - session.modified();
        Line state = Line.of(tr(session.standing().label()) + (session.unseen() ? "*" : ""), role)
                .plus(" " + tr(isNarrow ? Figures.shortAge(age) : Figures.age(age)), Role.MUTED);
        Line folder = Line.of(Sanitizer.clean(session.project()), Role.CODE).truncated(Math.max(6, width / 5));
        return folder.plus(" " + Sanitizer.clean(tr(session.title())), Role.TEXT)
                .spread(state, width);
    }
}
