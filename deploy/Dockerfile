# Build it from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim
COPY . /source
# The font is for the words on the QR poster.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-wqy-microhei && rm -r /var/lib/apt/lists \
    && pip install --no-cache-dir -c /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home shopkb \
    && install -d -o shopkb /backups
USER shopkb
WORKDIR /home/shopkb
EXPOSE 8000
ENTRYPOINT ["shopkb"]
CMD ["serve", "web", "--host", "0.0.0.0"]
