// Run by test_csharp.py. It prints what a game would notice, and takes orders on stdin.
using System;
using System.Collections.Concurrent;
using System.Threading;
using GazeInput;

static class Probe
{
    static void Main(string[] args)
    {
        var orders = new ConcurrentQueue<string>();
        new Thread(() => { for (string line; (line = Console.ReadLine()) != null;) orders.Enqueue(line); }) { IsBackground = true }.Start();
        using (var client = new GazeClient(args[0], port: int.Parse(args[1])))
        {
            client.Gestured += gesture => Console.WriteLine(gesture.Name + " " + gesture.Phase);
            client.Refused += cause => Console.WriteLine("refused: " + cause);
            client.AddSequence("twice", "wink_left", "wink_left");
            string shown = "";
            for (string order = ""; order != "quit"; Thread.Sleep(10))
            {
                client.Update();
                GazeState state = client.State;
                string now = $"{state.Tracker} {state.Player} {state.Active} {state.Advice}".Trim();
                if (now != shown) Console.WriteLine(shown = now);
                if (!orders.TryDequeue(out order)) continue;
                if (order == "pause" || order == "resume") client.Paused = order == "pause";
                if (order == "point") Console.WriteLine(FormattableString.Invariant($"point {state.X} {state.Y}"));
                if (order == "calibrate") client.Calibrate("lens").ContinueWith(done => Console.WriteLine($"calibrated: [{done.Result}]"));
                if (order.StartsWith("player ")) client.UsePlayer(order.Substring(7));
            }
        }
    }
}
