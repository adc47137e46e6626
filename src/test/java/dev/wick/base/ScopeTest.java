package dev.wick.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private final List<String> closed = new ArrayList<>();
    private final Scope scope = new Scope();

    @Test
    void everythingClosesOnceAndInReverseOrderEvenIfOneFails() {
        scope.onClose(() -> closed.add("first"));
        scope.child().onClose(() -> closed.add("child"));
        scope.onClose(() -> {
            throw new IllegalStateException();
        });
        scope.onClose(() -> closed.add("last"));
        scope.close();
        scope.close();
        assertThat(closed).containsExactly("last", "child", "first");
    }

    @Test
    void aChildClosesWithoutItsParent() {
        scope.onClose(() -> closed.add("parent"));
        try (Scope child = scope.child()) {
            child.onClose(() -> closed.add("child"));
        }
        assertThat(closed).containsExactly("child");
    }

    @Test
    void whatComesTooLateIsClosedAtOnce() {
        scope.close();
        scope.child().onClose(() -> closed.add("late"));
        assertThat(closed).containsExactly("late");
    }
}
