using System;
using System.Collections.Generic;
using System.Linq;

namespace GazeInput
{
    /// <summary>What the tracker has said. Gestures are read from the counts that every sample repeats.</summary>
    sealed class Follower
    {
        const int MostMissed = 3;
        static readonly string[] HeldNames = { "wink_left", "wink_right", "eyes_shut", "mouth_open", "smile", "brows_raised" };

        public event Action<Gesture> Gestured;
        public event Action<string> Refused;
        /// <summary>A tracker that may know nothing of this client.</summary>
        public event Action Joined;

        public GazeState State = new GazeState { ErrorShare = 0.08f, Advice = "", Player = "", Camera = "" };
        public Dictionary<int, string> Cameras = new Dictionary<int, string>();
        public int Run;
        public bool IsHeard;

        readonly HashSet<string> held = new HashSet<string>();
        readonly Dictionary<string, int> counts = new Dictionary<string, int>();
        bool isCounting; // false until a whole sample has come: the tracker's past is not ours
        string message = "";

        /// <summary>Throws InvalidCastException or ArgumentException for a malformed message.</summary>
        public void Take(string address, List<object> v)
        {
            switch (address)
            {
                case "active": State.Active = (int)v[0] == 1; break;
                case "point": State.X = (float)v[0]; State.Y = (float)v[1]; break;
                case "head":
                    State.HeadYaw = (float)v[0]; State.HeadPitch = (float)v[1]; State.HeadRoll = (float)v[2];
                    State.HeadX = (float)v[3]; State.HeadY = (float)v[4]; State.HeadZ = (float)v[5];
                    break;
                case "frame": isCounting = counts.Count > 0; break;
                case "status": TakeStatus((TrackerState)(int)v[1], (int)v[2] == 1, (int)v[3]); break;
                case "accuracy": State.ErrorShare = (float)v[1]; break;
                case "calibration": State.Calibrating = (int)v[1] == 0; break;
                case "text/message": message = (string)v[0]; break;
                case "text/advice": State.Advice = message != "" ? message : (string)v[0]; break;
                case "text/camera": State.Camera = (string)v[0]; break;
                case "text/player": State.Player = (string)v[0]; break;
                case "text/refusal": Refused((string)v[0]); break;
                case "text/cameras":
                    Cameras = Enumerable.Range(0, v.Count / 2).ToDictionary(i => (int)v[2 * i], i => (string)v[2 * i + 1]);
                    break;
                default:
                    string[] parts = address.Split('/');
                    if (parts.Length == 2 && parts[0] == "count") Count(parts[1], (int)v[0]);
                    if (parts.Length == 2 && parts[0] == "held" && (int)v[0] == 0) End(parts[1]);
                    break;
            }
        }

        public void Lose(TrackerState state, string advice)
        {
            IsHeard = State.Active = State.Calibrating = false;
            State.Tracker = state;
            State.Advice = advice;
            foreach (string name in held.ToArray()) End(name);
        }

        void TakeStatus(TrackerState state, bool calibrated, int run)
        {
            if (state == TrackerState.Ended)
            {
                if (run == Run) Lose(state, message); // otherwise it was leaving as we came
                return;
            }
            if (run != Run)
            {
                Lose(state, message);
                counts.Clear();
                isCounting = false;
            }
            bool isNew = !IsHeard;
            Run = run;
            IsHeard = true;
            State.Tracker = state;
            State.Calibrated = calibrated;
            if (isNew) Joined();
        }

        void Count(string name, int count)
        {
            bool isHeld = HeldNames.Contains(name);
            int known;
            if (!counts.TryGetValue(name, out known)) known = isHeld || name.EndsWith("blink") ? count : 0;
            counts[name] = count;
            for (int each = 0; isCounting && each < Math.Min(count - known, MostMissed); each++)
            {
                End(name);
                if (isHeld) held.Add(name);
                Gestured(new Gesture { Name = name, Phase = isHeld ? Phase.Start : Phase.Fire });
            }
        }

        void End(string name)
        {
            if (held.Remove(name)) Gestured(new Gesture { Name = name, Phase = Phase.End });
        }
    }
}
