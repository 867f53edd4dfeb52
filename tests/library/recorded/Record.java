// Prints the calls of java.txt or minecraft.txt, with what java.util.Random gives for them.
import java.util.*;
import java.util.function.Supplier;

public class Record {
  static Random random;

  static void seed(long value) {
    random = new Random(value);
    System.out.println("seed(" + value + "L) => void");
  }

  static void show(String expression, int times, Supplier<Object> call) {
    StringBuilder line = new StringBuilder(expression + " =>");
    for (int i = 0; i < times; i++) line.append(" ").append(call.get());
    System.out.println(line);
  }

  static void integers() {
    show("nextInt()", 6, random::nextInt);
    for (int bound : new int[] {1, 2, 6, 16, 1000, 1 << 30, (1 << 30) + 1, Integer.MAX_VALUE})
      show("nextInt(" + bound + ")", 8, () -> random.nextInt(bound));
    for (int[] r : new int[][] {{-3, 5}, {1, 7}, {-5, 1 << 30}, {-(1 << 30), 1 << 30}, {-9, Integer.MAX_VALUE}})
      show("nextInt(" + r[0] + ", " + r[1] + ")", 8, () -> random.nextInt(r[0], r[1]));
    show("nextLong()", 4, random::nextLong);
    for (long bound : new long[] {10, 1L << 40, (1L << 62) + 1})
      show("nextLong(" + bound + "L)", 6, () -> random.nextLong(bound));
    for (long[] r : new long[][] {{-8, 8}, {-5, 1L << 62}, {-9, Long.MAX_VALUE}})
      show("nextLong(" + r[0] + "L, " + r[1] + "L)", 6, () -> random.nextLong(r[0], r[1]));
    show("nextBoolean()", 12, random::nextBoolean);
  }

  // The ranges far from zero are so narrow that rounding reaches the bound.
  static void reals() {
    show("nextFloat()", 6, random::nextFloat);
    show("nextFloat(2.5f)", 4, () -> random.nextFloat(2.5f));
    show("nextFloat(-1f, 3f)", 4, () -> random.nextFloat(-1f, 3f));
    show("nextFloat(16777214f, 16777216f)", 8, () -> random.nextFloat(16777214f, 16777216f));
    show("nextDouble()", 4, random::nextDouble);
    show("nextDouble(0.3)", 4, () -> random.nextDouble(0.3));
    show("nextDouble(-7.0, -0.1)", 4, () -> random.nextDouble(-7.0, -0.1));
    show("nextDouble(1e16, 1e16 + 4)", 6, () -> random.nextDouble(1e16, 1e16 + 4));
    // As floats, since the last bit of a logarithm is the system's. The odd count leaves a spare.
    show("(float) nextGaussian()", 7, () -> (float) random.nextGaussian());
  }

  static void arrays() {
    byte[] bytes = new byte[7];
    random.nextBytes(bytes);
    System.out.println("nextBytes(bytes) => void");
    for (int i = 0; i < bytes.length; i++) System.out.println("bytes[" + i + "] => " + bytes[i]);
    List<Integer> list = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5, 6, 7));
    Collections.shuffle(list, random);
    show("shuffled()", 1, () -> list.stream().reduce(0, (digits, next) -> digits * 10 + next));
  }

  static int dropper(int mask) {
    int[] filled = java.util.stream.IntStream.range(0, 9).filter(k -> (mask >> k & 1) == 1).toArray();
    int chosen = -1;
    for (int k = 0; k < filled.length; k++) if (random.nextInt(k + 1) == 0) chosen = filled[k];
    return chosen;
  }

  static void droppers() {
    for (int filled : new int[] {0, 1, 2, 8, 9})
      show("dropper(" + filled + ")", 24, () -> dropper((1 << filled) - 1));
    for (int mask : new int[] {0, 256, 0b101010001, 511})
      show("dropper_slots(" + mask + ")", 24, () -> dropper(mask));
    show("nextInt()", 1, random::nextInt);
  }

  static boolean slime(long world, int x, int z) {
    long mixed = world + x * x * 4987142 + x * 5947611 + z * z * 4392871L + z * 389711;
    return new Random(mixed ^ 987234911L).nextInt(10) == 0;
  }

  record Structure(String name, int spacing, int range, int salt, int draws) {
    int[] chunk(long world, int regionX, int regionZ) {
      Random own = new Random(world + regionX * 341873128712L + regionZ * 132897987541L + salt);
      int[] sums = new int[2];
      for (int i = 0; i < 2 * draws; i++) sums[i / draws] += own.nextInt(range);
      return new int[] {regionX * spacing + sums[0] / draws, regionZ * spacing + sums[1] / draws};
    }
  }

  static final Structure[] STRUCTURES = {
    new Structure("village", 34, 26, 10387312, 1),
    new Structure("village_1_17", 32, 24, 10387312, 1),
    new Structure("desert_pyramid", 32, 24, 14357617, 1),
    new Structure("igloo", 32, 24, 14357618, 1),
    new Structure("jungle_temple", 32, 24, 14357619, 1),
    new Structure("swamp_hut", 32, 24, 14357620, 1),
    new Structure("outpost", 32, 24, 165745296, 1),
    new Structure("shipwreck", 24, 20, 165745295, 1),
    new Structure("ancient_city", 24, 16, 20083232, 1),
    new Structure("fortress_or_bastion", 27, 23, 30084232, 1),
    new Structure("monument", 32, 27, 10387313, 2),
    new Structure("mansion", 80, 60, 10387319, 2),
    new Structure("end_city", 20, 9, 10387313, 2),
  };

  // The far chunks overflow an int. The last draw shows that the generator was left alone.
  static void world(long world) {
    System.out.println("set world_seed " + world + "L");
    for (int z : new int[] {0, -7, 1800000}) {
      long row = 0;
      for (int i = 0; i < 60; i++) row = row * 2 + (slime(world, z + i, z) ? 1 : 0);
      System.out.println("slime_row(" + z + ") => " + row);
    }
    for (Structure s : STRUCTURES) {
      int[] at = s.chunk(world, -1, 2);
      String call = s.name + "(" + at[0] + ", ";
      System.out.println(call + at[1] + ") && !" + call + (at[1] + 1) + ") => true");
    }
    int[] far = STRUCTURES[0].chunk(world, 5000, -7000);
    System.out.println("structure_x(5000, -7000, 34, 8, 10387312) => " + far[0]);
    System.out.println("structure_z(5000, -7000, 34, 8, 10387312) => " + far[1]);
    show("nextInt()", 1, random::nextInt);
  }

  public static void main(String[] arguments) {
    boolean isJava = arguments[0].equals("java");
    System.out.println("# java Record.java " + arguments[0] + " > " + arguments[0] + ".txt");
    System.out.println("# " + System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
    System.out.println("declare dialect java; use " + arguments[0] + ";");
    if (isJava) {
      System.out.println("declare byte[] bytes = new byte[7];");
      System.out.println("declare int shuffled() { int[] list = {0, 1, 2, 3, 4, 5, 6, 7}; shuffle(list);");
      System.out.println("declare   int digits = 0; for (int i = 0; i < 8; i++) digits = digits * 10 + list[i];");
      System.out.println("declare   return digits; }");
    } else {
      System.out.println("declare long slime_row(int z) { long row = 0;");
      System.out.println("declare   for (int i = 0; i < 60; i++) row = row * 2 + (slime(z + i, z) ? 1 : 0);");
      System.out.println("declare   return row; }");
    }
    for (long value : new long[] {0, 42, -7046029254386353131L}) {
      seed(value);
      if (isJava) {
        integers();
        reals();
        arrays();
      } else {
        droppers();
        world(value);
      }
    }
  }
}
