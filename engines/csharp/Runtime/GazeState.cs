namespace GazeInput
{
    public enum Phase { Start, End, Fire }

    /// <summary>A held gesture has a Start and always an End; a momentary one has Fire.</summary>
    public struct Gesture
    {
        public string Name;
        public Phase Phase;
    }

    public enum TrackerState
    {
        Starting, Tracking, Idle, Paused, CameraUnavailable, CameraBlack, CameraFrozen, CameraLost, Ended, Unreachable
    }

    /// <summary>One moment. Left and right are the player's.</summary>
    public struct GazeState
    {
        public TrackerState Tracker;
        /// <summary>Whether there is a point.</summary>
        public bool Active;
        /// <summary>Fractions of the screen, from its top left. Not clamped.</summary>
        public float X, Y;
        /// <summary>Degrees: to the right, up, and to the right shoulder.</summary>
        public float HeadYaw, HeadPitch, HeadRoll;
        /// <summary>Cm from the lens: right, up, and toward the player.</summary>
        public float HeadX, HeadY, HeadZ;
        /// <summary>How far off the point is on average, as a share of the screen's diagonal.</summary>
        public float ErrorShare;
        public bool Calibrated, Calibrating;
        /// <summary>What the player can do about gaze being off; empty while it is on.</summary>
        public string Advice;
        public string Player;
        /// <summary>The source that gives this camera again; empty for the mouse and for files.</summary>
        public string Camera;

        public bool NeedsCalibration => !Calibrated && (Tracker == TrackerState.Tracking || Tracker == TrackerState.Idle);
    }
}
