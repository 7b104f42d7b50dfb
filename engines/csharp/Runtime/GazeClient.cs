using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace GazeInput
{
    /// <summary>
    /// Joins the tracker, or starts it, and holds a lease on it until disposed. Call Update once a frame: events are
    /// raised in it, on the caller's thread. No member waits or throws for a tracker that is missing.
    /// </summary>
    public sealed class GazeClient : IDisposable
    {
        public const int DefaultPort = 17730;
        const int DefaultControlPort = 47731;
        const string Prefix = "/gazeinput/";
        const double RenewSeconds = 0.25, SilentSeconds = 1, StaleSeconds = 0.5;
        const int PollMicroseconds = 25000, MostWaiting = 1024;

        public event Action<Gesture> Gestured;
        /// <summary>The tracker would not carry out a command, for this cause.</summary>
        public event Action<string> Refused;

        /// <summary>As of the last Update.</summary>
        public GazeState State { get; private set; }
        /// <summary>Names by index, a moment after ListCameras.</summary>
        public IReadOnlyDictionary<int, string> Cameras => follower.Cameras;

        readonly Socket socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        readonly IPEndPoint tracker;
        readonly int lease = 1 + (Guid.NewGuid().GetHashCode() & int.MaxValue) % ((1 << 24) - 1);
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Follower follower = new Follower();
        readonly Launcher launcher;
        readonly Thread thread;
        readonly List<Tuple<double, Gesture>> gestures = new List<Tuple<double, Gesture>>();
        readonly List<string> refusals = new List<string>();
        readonly List<byte[]> unsent = new List<byte[]>();
        readonly Dictionary<string, string[]> sequences = new Dictionary<string, string[]>();
        readonly HashSet<string> held = new HashSet<string>();
        TrackerProgram calibration;
        volatile bool paused, disposed;

        /// <param name="program">The gazeinput program, as `gazeinput bundle` builds it or on the PATH.</param>
        /// <param name="source">A camera's name or index, or a video; null for the user's own choice.</param>
        public GazeClient(string program = "gazeinput", string source = null, int port = DefaultPort, bool paused = false)
        {
            this.paused = paused;
            tracker = new IPEndPoint(IPAddress.Loopback, port == DefaultPort ? DefaultControlPort : port + 1);
            launcher = new Launcher(program, source, port);
            State = follower.State;
            follower.Gestured += Keep;
            follower.Refused += refusals.Add;
            follower.Joined += Greet;
            socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            thread = new Thread(Listen) { IsBackground = true, Name = "gazeinput" };
            thread.Start();
        }

        /// <summary>True turns the camera off, until it is false again or this is disposed.</summary>
        public bool Paused
        {
            get { return paused; }
            set { paused = value; Renew(); }
        }

        public bool IsHeld(string gesture) => held.Contains(gesture);

        /// <summary>Gestures that began and ended while the game stood still are dropped.</summary>
        public void Update()
        {
            Tuple<double, Gesture>[] news;
            string[] causes;
            lock (follower)
            {
                GazeState state = follower.State;
                if (launcher.Trouble != "") state.Advice = launcher.Trouble;
                State = state;
                news = gestures.ToArray();
                causes = refusals.ToArray();
                gestures.Clear();
                refusals.Clear();
            }
            for (int index = 0; index < news.Length; index++)
            {
                Gesture gesture = news[index].Item2;
                bool lasts = gesture.Phase == Phase.Start && news.Skip(index + 1).All(n => n.Item2.Name != gesture.Name);
                bool counts = lasts || clock.Elapsed.TotalSeconds - news[index].Item1 < StaleSeconds;
                if (gesture.Phase == Phase.End ? !held.Remove(gesture.Name) : !counts) continue;
                if (gesture.Phase == Phase.Start) held.Add(gesture.Name);
                Gestured?.Invoke(gesture);
            }
            foreach (string cause in causes) Refused?.Invoke(cause);
        }

        /// <summary>In a full-screen window of its own. The result is empty, or says why it failed.</summary>
        /// <param name="step">"quick", "lens", "5", "9" or "winks".</param>
        public Task<string> Calibrate(string step = "quick")
        {
            if (calibration == null || calibration.Result.IsCompleted)
                calibration = launcher.Start(State, "calibrate", "--step=" + step);
            return calibration.Result;
        }

        /// <summary>A gesture of your own. Names are of a-z, 0-9 and _; others are refused.</summary>
        public void AddSequence(string name, params string[] steps)
        {
            lock (follower)
            {
                sequences[name] = steps;
                if (follower.IsHeard) SendSequences();
            }
        }

        /// <summary>The player is probably looking at these fractions of the screen now.</summary>
        public void Hint(float x, float y) { if (State.Active) Send("hint", x, y); }
        /// <summary>The same, for certain.</summary>
        public void Recentre(float x, float y) => Send("recentre", x, y);
        public void UsePlayer(string name) => Send("use_profile", name);
        public void ListCameras() => Send("list_cameras");
        public void UseCamera(int index) => Send("use_camera", index);
        /// <summary>Points shall refer to the monitor that holds this desktop pixel.</summary>
        public void UseMonitor(int x, int y) => Send("use_monitor", x, y);

        /// <summary>Any OSC command, without the prefix. It is kept until a tracker is there.</summary>
        public void Send(string command, params object[] values)
        {
            byte[] packet = Osc.Encode(Prefix + command, values);
            lock (follower)
            {
                if (follower.IsHeard) Transmit(packet);
                else if (unsent.Count < MostWaiting) unsent.Add(packet);
            }
        }

        public void Dispose()
        {
            if (disposed) return;
            disposed = true;
            thread.Join();
            calibration?.Kill();
            Transmit(Osc.Encode(Prefix + "release", new object[0]));
            socket.Close();
        }

        void Listen()
        {
            var packet = new byte[65536];
            double heardSeconds = 0, renewedSeconds = -1;
            while (!disposed)
            {
                double seconds = clock.Elapsed.TotalSeconds;
                if (seconds - renewedSeconds > (follower.IsHeard ? RenewSeconds : RenewSeconds / 10))
                {
                    renewedSeconds = seconds;
                    Renew();
                }
                List<object> words = Receive(packet);
                lock (follower)
                {
                    if (words != null && Take(words)) heardSeconds = seconds;
                    else if (follower.IsHeard && seconds - heardSeconds > SilentSeconds)
                        follower.Lose(TrackerState.Unreachable, "The tracker does not answer");
                    launcher.Update(seconds, follower);
                }
            }
        }

        List<object> Receive(byte[] packet)
        {
            try { return socket.Poll(PollMicroseconds, SelectMode.SelectRead) ? Osc.Decode(packet, socket.Receive(packet)) : null; }
            catch (SocketException) { return null; } // Windows, for a packet of ours that found nobody
        }

        bool Take(List<object> words)
        {
            string address = (string)words[0];
            if (!address.StartsWith(Prefix, StringComparison.Ordinal)) return false;
            try { follower.Take(address.Substring(Prefix.Length), words.GetRange(1, words.Count - 1)); }
            catch (Exception error) when (error is InvalidCastException || error is ArgumentException) { return false; }
            return true;
        }

        void Keep(Gesture gesture)
        {
            bool wanted = gesture.Phase == Phase.End || !follower.State.Calibrating;
            if (gestures.Count >= MostWaiting) // the game has stood still for long: each gesture's last move is enough
            {
                var last = gestures.GroupBy(each => each.Item2.Name).Select(moves => moves.Last()).ToList();
                gestures.Clear();
                gestures.AddRange(last);
            }
            if (wanted) gestures.Add(Tuple.Create(clock.Elapsed.TotalSeconds, gesture));
        }

        void Greet()
        {
            if (sequences.Count > 0) SendSequences();
            unsent.ForEach(Transmit);
            unsent.Clear();
        }

        void SendSequences()
        {
            Func<string, string> quoted = text => "\"" + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
            var entries = sequences.Select(each => quoted(each.Key) + ":[" + string.Join(",", each.Value.Select(quoted)) + "]");
            Send("command", "{\"command\":\"configure\",\"gestures\":{\"sequences\":{" + string.Join(",", entries) + "}}}");
        }

        void Renew() => Transmit(Osc.Encode(Prefix + "lease", new object[] { lease, 0, paused ? 1 : 0 }));

        void Transmit(byte[] packet)
        {
            try { socket.SendTo(packet, tracker); }
            catch (Exception error) when (error is SocketException || error is ObjectDisposedException) { } // a lost packet
        }
    }
}
