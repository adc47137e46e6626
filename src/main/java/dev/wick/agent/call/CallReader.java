package dev.wick.agent.call;

import static java.util.stream.Collectors.joining;

import dev.wick.protocol.Part;
import dev.wick.protocol.Secrets;
import dev.wick.protocol.ToolNames;
import dev.wick.tool.Arguments;
import dev.wick.tool.CallingAgent;
import dev.wick.tool.PreparedCall;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works out which tool a model's call means, and with which arguments, and has that tool prepare it. */
record CallReader(List<Tool> tools, Secrets secrets, CallingAgent caller) {
    PreparedCall prepare(Part.Call call) throws ToolException, IOException {
        Tool tool = find(call.name()).orElseThrow(() -> unknownTool(call.name()));
        Arguments arguments = Arguments.parse(tool.spec(), call.arguments()).from(caller);
        Optional<String> mask = secrets.maskIn(arguments.all().toString());
        if (mask.isPresent()) {
            throw new ToolException(
                    mask.get()
                            + " stands for a secret that you cannot see, and writing it would destroy the secret. Use edit_file on the text around it.");
        }
        List<String> notes = new ArrayList<>();
        arguments.noteOnUnknown().ifPresent(notes::add);
        try {
            Optional<Tool.Correction> correction = tool.correct(arguments);
            if (correction.isPresent()) {
                String meant = correction.get().tool();
                tool = find(meant).orElseThrow(() -> unknownTool(meant));
                arguments = Arguments.parse(
                                tool.spec(), correction.get().arguments().toString())
                        .from(caller);
                if (!correction.get().note().isEmpty()) {
                    notes.add(correction.get().note());
                }
            }
            return new PreparedCall(call.id(), tool.spec(), arguments.all(), tool.prepare(arguments), notes);
        } catch (ToolException e) {
            throw new ToolException(e.getMessage() + PreparedCall.inBrackets(notes));
        }
    }

    private Optional<Tool> find(String name) {
        for (Tool tool : tools) { // stops at the match, since a later tool's spec may have to be read from disk
            if (tool.spec().name().equals(name)) {
                return Optional.of(tool);
            }
        }
        List<Tool> meant = tools.stream()
                .filter(tool -> ToolNames.isMeantBy(tool.spec().name(), name))
                .toList();
        return meant.size() == 1 ? Optional.of(meant.get(0)) : Optional.empty();
    }

    private ToolException unknownTool(String name) {
        String offered = tools.stream()
                .filter(Tool::isOffered)
                .map(tool -> tool.spec().name())
                .distinct()
                .collect(joining(", "));
        return new ToolException("There is no tool \"" + name + "\". The tools are: " + offered + ".");
    }
}
