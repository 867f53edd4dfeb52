// Usage: java Lamps.java SEED SKIP COUNT
// Fires SKIP + COUNT droppers of eight filled slots, and prints for the last COUNT of them 1 when
// the last slot fired, else 0.
import java.util.Random;

public class Lamps {
    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        int skip = Integer.parseInt(args[1]), count = Integer.parseInt(args[2]);
        for (int i = -skip; i < count; i++) {
            int chosen = -1;
            for (int slot = 0; slot < 8; slot++)
                if (random.nextInt(slot + 1) == 0)
                    chosen = slot;
            if (i >= 0)
                System.out.print((chosen == 7 ? "1" : "0") + (i % 32 == 31 ? "\n" : " "));
        }
    }
}
