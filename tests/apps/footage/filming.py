"""A pinhole camera that films a known drive. It shares no code with the calibration."""

import numpy as np
from PIL import Image, ImageDraw

from trajopt.apps.footage.marks import Marks

SIZE = (1920, 1080)
PICTURE = "0" * 24 + ".jpg"


class Film:
    """The camera is `height` metres up, to the -y side of the drive, and looks at its middle."""

    def __init__(self, car, trajectory, height=10.0):
        self.car, self.trajectory = car, trajectory
        low, high = trajectory.poses[:, :2].min(axis=0), trajectory.poses[:, :2].max(axis=0)
        (left, bottom), (right, top) = np.floor(low - 3), np.ceil(high + 3)
        self.landmarks = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        middle = np.append((low + high) / 2, 0)
        self.eye = middle + np.array([2.0, -12.0, height])
        ahead = (middle - self.eye) / np.linalg.norm(middle - self.eye)
        across = np.cross(ahead, (0, 0, 1)) / np.hypot(*ahead[:2])
        self.axes, self.focus = np.array([across, np.cross(ahead, across), ahead]), 1.0
        spread = abs(self.pixels(self.landmarks) - np.divide(SIZE, 2)).max(axis=0)
        self.focus = 0.48 * min(SIZE / spread)

    def pixels(self, points, up=0.0):
        seen = (np.column_stack([points, np.full(len(points), up)]) - self.eye) @ self.axes.T
        return np.divide(SIZE, 2) + self.focus * seen[:, :2] / seen[:, 2:]

    def on_car(self, time, points):
        x, y, theta = (np.interp(time, self.trajectory.t, c) for c in self.trajectory.poses.T)
        at = x + 1j * y + (np.array(points) @ (1, 1j)) * np.exp(1j * theta)
        return np.column_stack([at.real, at.imag])

    def wheels(self, time):
        """The pixels of the two wheels on the right."""
        side = -self.car.track / 2
        pixels = self.pixels(self.on_car(time, [(0, side), (self.car.wheelbase, side)]))
        return dict(zip(("rear_right", "front_right"), pixels, strict=True))

    def marks(self, seed, rate=1.0, landmark_error=1.5):
        """Mark about `rate` frames a second. Each wheel's mark is 1.5 pixels off (RMS)."""
        random, frames = np.random.default_rng(seed), round(rate * self.trajectory.duration) + 1
        times = np.linspace(0, self.trajectory.duration, frames)
        times[1:-1] += random.uniform(-0.2, 0.2, frames - 2) / rate

        def clicked(pixel, error=1.5):
            return (pixel + random.normal(0, error / np.sqrt(2), 2)).tolist()

        return Marks(
            picture=PICTURE,
            size=SIZE,
            landmarks=[
                {"pixel": clicked(pixel, landmark_error), "ground": place.tolist()}
                for pixel, place in zip(self.pixels(self.landmarks), self.landmarks, strict=True)
            ],
            frames=[
                {
                    "time": 2 + time,
                    "picture": PICTURE,
                    "wheels": {name: clicked(pixel) for name, pixel in self.wheels(time).items()},
                }
                for time in times.tolist()
            ],
        )

    def errors(self, fitted):
        """The greatest error of the rear axle (m) and of the heading (°), at the same times."""
        true = np.column_stack(
            [np.interp(fitted.t, self.trajectory.t, c) for c in self.trajectory.poses.T]
        )
        dx, dy, turn = (fitted.poses - true).T
        return np.hypot(dx, dy).max(), np.degrees(abs(np.angle(np.exp(1j * turn))).max())

    def frame(self, time):
        picture = Image.new("RGB", SIZE, "#6d7278")
        draw, outline = ImageDraw.Draw(picture), self.on_car(time, self.car.body.outline)
        draw.polygon(self.pixels(self.landmarks).ravel().tolist(), outline="white", width=3)
        draw.polygon(self.pixels(outline, 0.3).ravel().tolist(), fill="#7a2424")
        for u, v in self.wheels(time).values():
            draw.ellipse((u - 12, v - 24, u + 12, v), fill="black")
        draw.polygon(self.pixels(outline, 0.9).ravel().tolist(), fill="#b03a3a")
        return picture

    def write(self, file, rate):
        import imageio_ffmpeg

        writer = imageio_ffmpeg.write_frames(
            file, SIZE, fps=rate, output_params=["-preset", "ultrafast"]
        )
        writer.send(None)
        for number in range(int(self.trajectory.duration * rate) + 2):
            writer.send(self.frame(number / rate).tobytes())
        writer.close()
