package dev.wick.front.acp;

import static dev.wick.base.UserLanguage.tr;

import dev.wick.base.Json;
import dev.wick.protocol.Command;
import dev.wick.protocol.Mode;
import dev.wick.protocol.Port;
import dev.wick.protocol.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The mode, model and effort, as options that the client shows and sets. {@code listed} are the models to choose from. */
record SessionOptions(Port port, SessionState state, List<String> listed) {
    private static final String PLAN = "plan";

    String mode() {
        return state.mode().planning() ? PLAN : state.mode().mode().label();
    }

    Json modes() {
        return Json.object("currentModeId", mode(), "availableModes", modesAs("id"));
    }

    Json all() {
        String effort = state.model().effort();
        String model = state.model().backend() + ":" + state.model().model();
        List<String> models =
                Stream.concat(Stream.of(model), listed.stream()).distinct().toList();
        return Json.of(List.of(
                select("mode", tr("Mode"), mode(), modesAs("value")),
                select("model", tr("Model"), model, named(models)),
                select(
                        "thought_level",
                        tr("Effort"),
                        effort.isEmpty() ? Command.SetEffort.DEFAULT : effort,
                        named(Command.SetEffort.WORDS))));
    }

    void set(String option, String value) throws Wire.Refusal {
        Optional<Mode> mode = Stream.of(Mode.values())
                .filter(each -> each.label().equals(value))
                .findFirst();
        if (option.equals("model") && !value.isBlank()) {
            port.send(new Command.SelectModel(value));
        } else if (option.equals("thought_level") && Command.SetEffort.WORDS.contains(value)) {
            port.send(new Command.SetEffort(value));
        } else if (option.equals("mode") && (mode.isPresent() || value.equals(PLAN))) {
            mode.ifPresent(chosen -> port.send(new Command.SetMode(chosen)));
            port.send(new Command.SetPlanning(mode.isEmpty()));
        } else {
            throw new Wire.Refusal(Wire.INVALID_PARAMS, tr("The option \"{0}\" has no value \"{1}\".", option, value));
        }
    }

    private static List<Json> modesAs(String key) {
        List<Json> modes = new ArrayList<>();
        Stream.of(Mode.values())
                .forEach(mode -> modes.add(
                        Json.object(key, mode.label(), "name", mode.label(), "description", tr(mode.meaning()))));
        modes.add(Json.object(
                key, PLAN, "name", PLAN, "description", tr("change nothing until you accept the model's plan")));
        return modes;
    }

    private static List<Json> named(List<String> values) {
        return values.stream()
                .map(value -> Json.object("value", value, "name", value))
                .toList();
    }

    private static Json select(String id, String name, String current, List<Json> options) {
        return Json.object(
                "id", id, "name", name, "category", id, "type", "select", "currentValue", current, "options", options);
    }
}
