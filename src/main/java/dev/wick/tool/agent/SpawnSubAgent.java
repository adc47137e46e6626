package dev.wick.tool.agent;

import dev.wick.knowledge.AgentRole;
import dev.wick.knowledge.Library;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Preview;
import dev.wick.protocol.ToolSpec;
import dev.wick.tool.Arguments;
import dev.wick.tool.Output;
import dev.wick.tool.Prepared;
import dev.wick.tool.Schema;
import dev.wick.tool.Tool;
import dev.wick.tool.ToolException;
import java.util.List;
import java.util.stream.Collectors;

/** Hands a task to a sub-agent, and waits for its report. */
public record SpawnSubAgent(Library library, Runner runner) implements Tool {
    public static final String NAME = "spawn_sub_agent";

    public interface Runner {
        Output run(AgentRole role, String task, Prepared.Context context) throws ToolException;
    }

    @Override
    public ToolSpec spec() {
        String roles = library.roles().stream()
                .map(role -> role.name() + ": " + role.description())
                .collect(Collectors.joining("\n"));
        return new Schema()
                .required("task", "string", "Complete in itself: the sub-agent sees nothing of this conversation.")
                .required("role", "string", roles)
                .describing(
                        NAME,
                        "Hand a large, separate task to a sub-agent and get its report. Calls in one reply run at the same time.");
    }

    @Override
    public Prepared prepare(Arguments arguments) throws ToolException {
        String task = arguments.text("task");
        String name = arguments.text("role").strip();
        List<AgentRole> roles = library.roles();
        AgentRole role = roles.stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> arguments.wrong(
                        "role", "one of " + roles.stream().map(AgentRole::name).collect(Collectors.joining(", "))));
        if (task.isBlank()) {
            throw arguments.wrong("task", "what the sub-agent should do");
        }
        return new Prepared(
                task,
                List.of(new Effect(Effect.Kind.DELEGATE, role.name())),
                Preview.text(role.name() + ": " + task),
                context -> runner.run(role, task, context));
    }
}
