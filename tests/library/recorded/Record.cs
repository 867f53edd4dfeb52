// Prints the calls of dotnet.txt, with what System.Random gives for them.
using System;
using System.Globalization;

static class Record {
    // The table starts with a negative word from 161803399 on.
    static readonly int[] Seeds = {
        0, 1, -1, 20240229, 161803398, 161803399, 1500000000, int.MaxValue, int.MinValue,
    };

    // The last three are wider than an int.
    static readonly int[,] Ranges = {
        {5, 5}, {1, 7}, {-8, 8}, {-1, int.MaxValue - 1},
        {-1, int.MaxValue}, {-2000000000, 2000000000}, {int.MinValue, int.MaxValue},
    };

    static void Show(string call, int times, Func<object> next) {
        Console.Write(call + " =>");
        for (int i = 0; i < times; i++)
            Console.Write(" " + next());
        Console.WriteLine();
    }

    static void ShowSeed(int seed) {
        var random = new Random(seed);
        Console.WriteLine($"seed({seed}) => void");
        Show("Next()", 57, () => random.Next());
        Show("NextDouble()", 4, () => random.NextDouble().ToString("G17", CultureInfo.InvariantCulture));
        foreach (int bound in new[] {0, 1, 6, 100, int.MaxValue})
            Show($"Next({bound})", 4, () => random.Next(bound));
        for (int i = 0; i < Ranges.GetLength(0); i++)
            Show($"Next({Ranges[i, 0]}, {Ranges[i, 1]})", 4, () => random.Next(Ranges[i, 0], Ranges[i, 1]));
        var bytes = new byte[1000];
        random.NextBytes(bytes);
        Console.WriteLine("NextBytes(bytes) => void");
        foreach (int i in new[] {0, 1, 999})
            Show($"bytes[{i}]", 1, () => bytes[i]);
        Show("Next()", 4, () => random.Next());
    }

    static void Main(string[] runtime) {
        Console.WriteLine($"# mcs Record.cs && mono Record.exe '{runtime[0]}' > dotnet.txt");
        Console.WriteLine("# With a Record.runtimeconfig.json, `dotnet Record.exe` runs it on .NET.");
        Console.WriteLine("declare dialect csharp;\ndeclare use dotnet;\ndeclare byte bytes[1000];");
        foreach (int seed in Seeds)
            ShowSeed(seed);
    }
}
