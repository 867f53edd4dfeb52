// Prints the calls of splitmix64.txt or gamemaker.txt, with what Java's generators give for them.
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.apache.commons.math3.random.Well512a;

public class RecordEngines {
  static void show(String expression, int times, Supplier<Object> call) {
    StringBuilder line = new StringBuilder(expression + " =>");
    for (int i = 0; i < times; i++) line.append(" ").append(call.get());
    System.out.println(line);
  }

  static void splitmix() {
    System.out.println("# SplittableRandom of OpenJDK " + System.getProperty("java.version"));
    System.out.println("declare use splitmix64;");
    for (long seed : new long[] {0, 42, -1}) {
      SplittableRandom random = new SplittableRandom(seed);
      System.out.println("seed(" + Long.toUnsignedString(seed) + "u) => void");
      show("nextLong()", 4, random::nextLong);
      show("nextDouble()", 4, random::nextDouble);
    }
  }

  // Only the words come from Well512a. The seeding and the ranges restate the ports' rules.
  static void gamemaker() {
    System.out.println("# Well512a of Commons Math 3.6.1, not GameMaker itself");
    System.out.println("declare use gamemaker;");
    for (int seed : new int[] {0, 1, -1}) {
      int[] words = new int[16];
      for (int i = 0, word = seed; i < 16; i++) words[i] = word = (word * 214013 + 2531011) >>> 16;
      Well512a well = new Well512a(words);
      Supplier<Long> next = () -> Integer.toUnsignedLong(well.nextInt());
      System.out.println("random_set_seed(" + Integer.toUnsignedString(seed) + "u) => void");
      show("next()", 36, next::get);
      show("irandom(99)", 6, () -> ((next.get() | next.get() << 32) & Long.MAX_VALUE) % 100);
      show("choose(3)", 6, () -> next.get() % 3);
    }
  }

  public static void main(String[] arguments) {
    String model = arguments[0];
    System.out.println("# java -cp commons-math3.jar RecordEngines.java " + model + " > " + model + ".txt");
    if (model.equals("splitmix64")) splitmix();
    else gamemaker();
  }
}
