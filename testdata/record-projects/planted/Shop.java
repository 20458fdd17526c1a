import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class Shop {
  static final List<byte[]> receipts = new ArrayList<>();
  static final Object till = new Object();
  static volatile byte[] draft;

  static void printReceipt() {
    draft = new byte[200_000];
    receipts.add(new byte[200_000]); // leak
  }

  static void chargeCard() {
    synchronized (till) {
      try {
        Thread.sleep(5); // wait
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    ExecutorService idlers = Executors.newFixedThreadPool(4);
    for (int i = 0; i < 4; i++) idlers.submit(() -> {});
    for (int order = 0; order < 200; order++) {
      printReceipt();
      chargeCard();
    }
    idlers.shutdown();
    System.gc();
  }
}
