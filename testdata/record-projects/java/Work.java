public class Work {
    static long divisor = 3, result;

    static long churn(long x) {
        for (int i = 0; i < 100_000; i++) {
            x = ((x / divisor + (1L << 60)) / divisor + (1L << 60)) / divisor + (1L << 60); // hot
        }
        return x;
    }

    public static void main(String[] arguments) {
        System.out.println("working");
        for (int i = 0; i < 1000 || arguments.length > 0; i++) {
            result = churn(result);
        }
    }
}
