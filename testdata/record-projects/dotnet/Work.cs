using System.Runtime.CompilerServices;

static class Work
{
    static async Task Main(string[] args)
    {
        var waiter = new Thread(() => Thread.Sleep(Timeout.Infinite)) { IsBackground = true }; // waits
        waiter.Start();
        Console.WriteLine("working");
        do
        {
            await ChurnAsync();
            Hoard();
        } while (args.Contains("forever"));
    }

    static async Task<long> ChurnAsync()
    {
        await Task.Yield();
        long sum = 0;
        for (int round = 0; round < 300; round++)
        {
            sum += Churn(round);
        }
        return sum;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Churn(long x)
    {
        // One line holds the whole loop, since a Release build may move cost within a loop.
        for (int i = 0; i < 500_000; i++) x = (x * x + i) % 1_000_003; // hot
        return x;
    }

    static void Hoard()
    {
        for (int i = 0; i < 100; i++) GC.KeepAlive(new byte[200_000]); // allocates
    }
}
