import greeting.Greeter;

static final ScopedValue<String> NAME = ScopedValue.newInstance();
static final Supplier<Greeter> GREETER = StableValue.supplier(Greeter::new);

String size(long value) {
    return switch (value) {
        case 0L -> "zero";
        case byte b -> "byte";
        case int i -> "int";
        case long l -> "long";
    };
}

void main(String[] args) throws Exception {
    IO.println(ScopedValue.where(NAME, args[0]).call(() -> {
        try (var scope = StructuredTaskScope.open()) {
            var greeting = scope.fork(() -> GREETER.get().greet(NAME.get()));
            var sizes = scope.fork(() -> LongStream.of(0, 5, 500, 1L << 40).mapToObj(this::size).toList());
            scope.join();
            return greeting.get() + " " + sizes.get();
        }
    }));
    try (var scope = StructuredTaskScope.open()) {
        scope.fork(() -> { Thread.sleep(Duration.ofDays(1)); return null; });
        scope.fork(() -> { throw new IOException("one fails, and the other is cancelled"); });
        scope.join();
    } catch (StructuredTaskScope.FailedException e) {
        IO.println(e.getCause().getMessage());
    }
}
