package dev.wick.build;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Every shape of lambda and record that the {@link Prelinker} must keep the meaning of. */
public final class Samples implements Callable<List<Object>> {
    private record Everything(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

    private record Nothing() {}

    private interface Greeter {
        static Supplier<String> fromInterface() {
            return () -> "static in an interface";
        }
    }

    /** A subclass has a method of the same name, which must not come to override this one. */
    private static class Base {
        Supplier<String> named() {
            return this::name;
        }

        private String name() {
            return "base";
        }
    }

    private static final class Derived extends Base {
        String name() {
            return "derived";
        }
    }

    private final String field = String.valueOf("field");

    @Override
    public List<Object> call() {
        return List.of(captures(), conversions(), references(), records(), leftAlone());
    }

    private List<Object> captures() {
        int[] array = {7};
        long big = array[0] + (1L << 40);
        char letter = field.charAt(0);
        boolean yes = big > 0;
        byte small = (byte) -array[0];
        double half = array[0] / 2.0;
        Supplier<String> all = () -> field + big + letter + yes + small + half + array[0];
        Supplier<Supplier<String>> nested = () -> () -> all.get() + "!";
        return List.of(all.get(), nested.get().get(), Greeter.fromInterface().get());
    }

    private List<Object> conversions() {
        ToLongFunction<Character> charToLong = Samples::twice;
        ToLongFunction<Integer> boxToLong = Samples::twice;
        IntToLongFunction widened = Samples::twice;
        DoubleSupplier widenedResult = field::length;
        Function<String, Object> boxedResult = String::length;
        ToIntFunction<List<Integer>> unboxedResult = list -> list.get(0);
        ToIntFunction<Supplier<Integer>> genericResult = Supplier::get;
        IntFunction<String> boxedArgument = Objects::toString;
        Consumer<Long> droppedResult = Samples::twice;
        droppedResult.accept(1L);
        return List.of(
                charToLong.applyAsLong('a'),
                boxToLong.applyAsLong(-3),
                widened.applyAsLong(Integer.MAX_VALUE),
                widenedResult.getAsDouble(),
                boxedResult.apply("abc"),
                unboxedResult.applyAsInt(List.of(5)),
                genericResult.applyAsInt(() -> 6),
                boxedArgument.apply(8));
    }

    private List<Object> references() {
        Supplier<Nothing> constructor = Nothing::new;
        BiFunction<String, String, String> unbound = String::concat;
        Function<String, String> privateMethod = this::suffixed;
        List<String> sorted = new ArrayList<>(List.of("ccc", "a", "bb"));
        sorted.sort(Comparator.comparing(String::length));
        return List.of(
                constructor.get().toString(),
                privateMethod.andThen(String::strip).apply(unbound.apply(" a", "b")),
                List.of(sorted.stream().toArray(String[]::new)));
    }

    private List<Object> records() {
        Everything first = everything(Double.NaN, 0f, null);
        List<Object> others = List.of(
                everything(Double.NaN, 0f, null),
                everything(1, 0f, null),
                everything(Double.NaN, -0f, null),
                everything(Double.NaN, 0f, field),
                new Nothing());
        return List.of(
                others.stream().map(first::equals).toList(),
                others.stream().map(Object::hashCode).toList(),
                first.equals(null),
                new Nothing().equals(new Nothing()));
    }

    private List<Object> leftAlone() {
        Supplier<String> serializable = (Supplier<String> & Serializable) () -> "marked";
        Derived derived = new Derived();
        return Stream.<Object>of(
                        serializable instanceof Serializable, derived.named().get(), derived.name())
                .toList();
    }

    private static Everything everything(double d, float f, String text) {
        return new Everything(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, f, d, text);
    }

    private static long twice(long number) {
        return 2 * number;
    }

    private String suffixed(String text) {
        return text + field;
    }
}
