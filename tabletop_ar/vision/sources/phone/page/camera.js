// Opens the phone's camera with as many pixels as it will give, and takes JPEG frames from it.

const JPEG_QUALITY = 0.88;
const LENS_KEY = "lens";

export class Camera {
  constructor(video) {
    this.video = video;
    this.canvas = document.createElement("canvas");
  }

  get track() {
    return this.video.srcObject?.getVideoTracks()[0];
  }

  /** False after a sleep or a call has taken the camera away. */
  get running() {
    return this.track?.readyState === "live" && !this.track.muted && !this.video.paused;
  }

  /** Open the lens that was last chosen, or else the one at the back. */
  async open() {
    this.close();
    const lens = localStorage.getItem(LENS_KEY);
    const size = { width: { ideal: 4096 }, height: { ideal: 3072 }, frameRate: { ideal: 15 }, resizeMode: "none" };
    const ask = (which) => navigator.mediaDevices.getUserMedia({ video: { ...size, ...which } });
    const back = () => ask({ facingMode: { ideal: "environment" } });
    // Browsers may ignore an ideal lens in favour of a larger picture, and a remembered one may be gone.
    this.video.srcObject = await (lens ? ask({ deviceId: { exact: lens } }).catch(back) : back());
    await this.video.play();
  }

  close() {
    this.track?.stop();
  }

  /** Remember a lens. The camera is closed, to be opened again with it. */
  choose(lens) {
    localStorage.setItem(LENS_KEY, lens);
    this.close();
  }

  async lenses() {
    const inUse = this.track.getSettings().deviceId;
    const devices = (await navigator.mediaDevices.enumerateDevices()).filter((each) => each.kind === "videoinput");
    return devices.map((each, n) => ({ id: each.deviceId, name: each.label || `Lens ${n + 1}`, inUse: each.deviceId === inUse }));
  }

  jpeg() {
    const { video, canvas } = this;
    if (canvas.width !== video.videoWidth || canvas.height !== video.videoHeight) {
      [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    }
    canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0);
    return new Promise((done) => canvas.toBlob(done, "image/jpeg", JPEG_QUALITY));
  }
}
