#if UNITY_2021_3_OR_NEWER
using System;
using System.IO;
using UnityEngine;
using UnityEngine.Events;

namespace GazeInput
{
    /// <summary>Put it on one object. It looks for the folder that `gazeinput bundle` builds in StreamingAssets.</summary>
    [DefaultExecutionOrder(-1000)]
    public sealed class GazeTracker : MonoBehaviour
    {
        [Tooltip("A camera's name or index, or a video. Empty for the user's own choice.")]
        public string source = "";
        public bool calibrateNewPlayers = true;
        public UnityEvent<string> gestureStarted = new UnityEvent<string>();
        public UnityEvent<string> gestureEnded = new UnityEvent<string>();

        /// <summary>Null while this is disabled, and the camera is then off.</summary>
        public GazeClient Client { get; private set; }

        /// <summary>In pixels from the window's bottom left, as Input.mousePosition. Null while gaze is off.</summary>
        public Vector2? Point
        {
            get
            {
                if (Client == null || !Client.State.Active || !Application.isFocused) return null;
                var fraction = new Vector2(Client.State.X, Client.State.Y);
                if (Screen.fullScreen) return new Vector2(fraction.x * Screen.width, (1 - fraction.y) * Screen.height);
                DisplayInfo display = Screen.mainWindowDisplayInfo;
                Vector2Int window = Screen.mainWindowPosition;
                return new Vector2(fraction.x * display.width - window.x, Screen.height - (fraction.y * display.height - window.y));
            }
        }

        bool offeredCalibration;

        void OnEnable()
        {
            string file = Environment.OSVersion.Platform == PlatformID.Win32NT ? "gazeinput.exe" : "gazeinput";
            string bundled = Path.Combine(Application.streamingAssetsPath, "gazeinput-tracker", file);
            Client = new GazeClient(File.Exists(bundled) ? bundled : file, source == "" ? null : source);
            Client.Gestured += gesture =>
            {
                if (gesture.Phase == Phase.End) gestureEnded.Invoke(gesture.Name);
                else if (Application.isFocused) gestureStarted.Invoke(gesture.Name);
            };
            Client.Refused += cause => Debug.LogWarning("gazeinput: " + cause);
        }

        void Update()
        {
            Client.Update();
            if (calibrateNewPlayers && !offeredCalibration && Client.State.NeedsCalibration && Client.State.Active)
            {
                offeredCalibration = true;
                Client.Calibrate();
            }
        }

        void OnDisable()
        {
            Client.Dispose();
            Client = null;
        }
    }
}
#endif
