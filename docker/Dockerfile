# By itself, one container on the embedded defaults. From the checkout's root:
#   docker build -f docker/Dockerfile -t smokeweb .
# The image holds PyAV's wheel, which includes GPL code (x264, x265). Mind that if you distribute it.
FROM python:3.11-slim
WORKDIR /src
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY detector detector
COPY smokeweb smokeweb
COPY static static
COPY templates templates
RUN pip install --no-cache-dir --no-deps . && useradd --system --uid 999 smokeweb && install -d -m 700 -o smokeweb /data /data/media
USER smokeweb
WORKDIR /data
ENV SMOKEWEB_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["smokeweb", "serve", "--host", "0.0.0.0"]
