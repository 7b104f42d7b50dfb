using System.Collections.Generic;
using System.Linq;

namespace GazeInput
{
    /// <summary>Starts a tracker if none answers, and again if it dies. One that was stopped stays stopped.</summary>
    sealed class Launcher
    {
        const double AnswerSeconds = 0.3, RetrySeconds = 1, SoundSeconds = 5;
        const int MostFailures = 5; // in a row; each may flash the camera

        public string Trouble = "";
        readonly string path, source;
        readonly int port;
        TrackerProgram program;
        double dueSeconds = AnswerSeconds, unheardSeconds;
        int failures, lostRaces;

        public Launcher(string path, string source, int port)
        {
            this.path = path;
            this.source = source;
            this.port = port;
        }

        public void Update(double seconds, Follower follower)
        {
            if (follower.IsHeard)
            {
                Trouble = "";
                if (seconds - unheardSeconds > SoundSeconds) failures = 0;
                return;
            }
            unheardSeconds = seconds;
            if (seconds < dueSeconds || (program != null && !program.Result.IsCompleted)) return;
            string cause = program == null ? "" : program.Result.Result;
            program = null;
            bool playedAFile = follower.Run != 0 && follower.State.Camera == "" && source == null;
            if (cause != "")
            {
                bool hadPort = !cause.Contains("cannot listen"); // if not, another tracker is starting or stalled
                failures += hadPort ? 1 : 0;
                lostRaces = hadPort ? 0 : lostRaces + 1;
                dueSeconds = seconds + RetrySeconds;
                if (hadPort || lostRaces > MostFailures) Trouble = cause;
            }
            else if (follower.State.Tracker != TrackerState.Ended && !playedAFile && failures < MostFailures)
            {
                program = Start(follower.State, "serve", "--for-game");
            }
        }

        /// <summary>With the flags of a tracker like the last one.</summary>
        public TrackerProgram Start(GazeState last, params string[] command)
        {
            var flags = new List<string> { "--port=" + port };
            if (last.Camera != "") flags.AddRange(new[] { "--source=" + last.Camera, "--player=" + last.Player });
            else if (source != null) flags.Add("--source=" + source);
            return new TrackerProgram(path, command.Concat(flags));
        }
    }
}
